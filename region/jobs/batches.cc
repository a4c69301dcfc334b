#include "region/jobs/batches.h"

#include "region/catalog/history_keys.h"
#include "region/read/range_walk.h"

namespace regiondb::region {

Commit unsynced_commit(Writer& writer) {
  return [&writer](std::span<const Write> writes) { writer.write(writes, {.sync = false}); };
}

void commit_in_parts(const Commit& commit, std::span<const Write> writes) try {
  commit(writes);
} catch (const Exception& failure) {
  if (failure.error().code != ErrorCode::limit_exceeded || writes.size() == 1) throw;
  commit_in_parts(commit, writes.first(writes.size() / 2));
  commit_in_parts(commit, writes.subspan(writes.size() / 2));
}

void KeyBatches::add(std::string_view primary_key) {
  constexpr std::size_t batch_rows = 1000;
  keys_.emplace_back(primary_key);
  if (keys_.size() == batch_rows) flush();
}

void KeyBatches::add_all(const Storage& storage, Storage::Read read,
                         const engine::TableLayout& layout, std::vector<KeyRange> ranges) {
  for (RangeWalk walk(storage, read, std::move(ranges)); walk.valid(); walk.step()) {
    const std::string_view key = walk.key();
    add(layout.primary_key_of(key.substr(key.starts_with(head_prefix) ? head_prefix.size() : 0)));
  }
}

void KeyBatches::flush() {
  if (keys_.empty()) return;
  job_.check();
  static const std::optional<std::string> no_row;
  std::vector<Write> writes;
  writes.reserve(keys_.size());
  for (const std::string& key : keys_) {
    writes.push_back({.kind = kind_, .table = &table_, .primary_key = key, .packed = &no_row});
  }
  commit_in_parts(commit_, writes);
  keys_.clear();
}

}  // namespace regiondb::region
