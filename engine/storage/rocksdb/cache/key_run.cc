#include "engine/storage/rocksdb/cache/key_run.h"

#include <algorithm>

namespace regiondb::engine {
namespace {

std::string_view start_shared_by(std::string_view a, std::string_view b) {
  return a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin());
}

/// Adds its records, with their keys spelled out in `keys`, which must have the room reserved.
void unpack(const KeyRun& run, std::string& keys, std::vector<Record>& records) {
  for (std::size_t position = 0; position < run.size(); ++position) {
    const std::size_t start = keys.size();
    keys.append(run.shared()).append(run.tail(position));
    records.push_back({std::string_view(keys).substr(start), run.value(position)});
  }
}

}  // namespace

KeyRun::KeyRun(std::span<const Record> records) {
  if (records.empty()) return;
  const std::string_view start = start_shared_by(records.front().key, records.back().key);
  std::size_t bytes = start.size();
  for (const auto& [key, value] : records) bytes += key.size() - start.size() + value.size();
  bytes_.reserve(bytes);
  cuts_.reserve(2 * records.size() + 1);
  bytes_ += start;
  cut();
  for (const auto& [key, value] : records) {
    bytes_ += key.substr(start.size());
    cut();
    bytes_ += value;
    cut();
  }
}

KeyRun::KeyRun(const KeyRun& first, const KeyRun& second) {
  std::string keys;
  keys.reserve(first.unpacked_bytes() + second.unpacked_bytes());
  std::vector<Record> records;
  records.reserve(first.size() + second.size());
  unpack(first, keys, records);
  unpack(second, keys, records);
  *this = KeyRun(records);
}

KeyRun::KeyRun(const KeyRun& old, std::span<const KeyEdit> edits) {
  std::string keys;
  keys.reserve(old.unpacked_bytes());
  std::vector<Record> records;
  records.reserve(old.size() + edits.size());
  unpack(old, keys, records);
  for (const KeyEdit& edit : edits) {
    auto place = std::ranges::lower_bound(records, edit.key, {}, &Record::key);
    if (place != records.end() && place->key == edit.key) place = records.erase(place);
    if (edit.value) records.insert(place, {edit.key, *edit.value});
  }
  *this = KeyRun(records);
}

std::size_t KeyRun::rank(std::string_view key) const {
  if (!key.starts_with(shared())) return key < shared() ? 0 : size();
  key.remove_prefix(shared().size());
  std::size_t less = 0;
  for (std::size_t end = size(); less < end;) {
    const std::size_t middle = (less + end) / 2;
    if (tail(middle) < key) {
      less = middle + 1;
    } else {
      end = middle;
    }
  }
  return less;
}

}  // namespace regiondb::engine
