#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/storage/rocksdb/database.h"
#include "engine/storage/rocksdb/lazy_skip_list.h"

namespace regiondb::engine {
namespace {

bool was_found(const rocksdb::Status& status) {
  if (!status.IsNotFound()) check(status);
  return status.ok();
}

/// Whether the thread goes from key to neighbouring key, whose blocks it will soon need again.
bool is_near_the_last(std::string_view key) {
  thread_local std::uint64_t last_stem = 0;
  // The last two bytes hold a number's lowest digits, or a text's last letter and its end.
  const std::uint64_t stem = hash_bytes(key.substr(0, key.size() - 2));
  return std::exchange(last_stem, stem) == stem;
}

/// Among many rows, few other blocks would be read again before they are evicted. Those that are
/// read often, such as the files' indexes, still come in.
bool is_time_to_fill() {
  constexpr unsigned calls_per_fill = 16;
  thread_local unsigned calls = 0;
  return ++calls % calls_per_fill == 0;
}

/// One call's gets: from the cache of rows, and else from the files or RocksDB and into that cache.
class Gets {
 public:
  Gets(const Database& database, Family family, Storage::Read read)
      : database_(database),
        family_(family),
        read_(read),
        is_cached_(family == Family::rows && read.fill_cache),
        sequence_(database.sequence_of(read)) {
    skip_perf_counters();
  }

  /// Whether the row exists, if that can be told without RocksDB.
  std::optional<bool> find(std::string_view key, std::string& value) {
    if (!is_cached_) return std::nullopt;
    if (database_.caches->find_row(key, sequence_, value)) return true;
    database_.overlap.note_reads(family_, 1);
    is_near_ = is_near_the_last(key);
    if (is_near_) return std::nullopt;
    const std::optional<bool> exists = database_.direct_rows->find(key, sequence_, value);
    if (exists.value_or(false)) {
      ++database_.tickers->block_misses;
      keep(key, value);
    }
    return exists;
  }

  bool read(std::string_view key, std::string& value) const {
    const SoughtKey sought(key);
    const bool exists =
        was_found(database_.db->Get(options(), database_.handle(family_), key, &value));
    if (exists) keep(key, value);
    return exists;
  }

  /// `positions` ascend by their keys.
  void read(std::span<const std::string_view> keys, std::span<const std::size_t> positions,
            const Storage::Found& found) const {
    // Values pin their blocks, so a long list goes in groups.
    constexpr std::size_t group_size = 32;
    std::array<rocksdb::Slice, group_size> group;
    std::array<rocksdb::PinnableSlice, group_size> values;
    std::array<rocksdb::Status, group_size> statuses;
    for (auto next = positions.begin(); next != positions.end();) {
      // Some releases of MultiGet answer wrongly when given a key twice.
      std::size_t count = 0;
      for (auto ahead = next; ahead != positions.end() && count < group_size; ++ahead) {
        if (count == 0 || group[count - 1] != keys[*ahead]) group[count++] = keys[*ahead];
      }
      database_.db->MultiGet(options(), database_.handle(family_), count, group.data(),
                             values.data(), statuses.data(),
                             /*sorted_input=*/true);
      for (std::size_t i = 0; i < count; ++i) {
        const bool exists = was_found(statuses[i]);
        if (exists) keep(keys[*next], values[i].ToStringView());
        for (; next != positions.end() && group[i] == keys[*next]; ++next) {
          if (exists) found(*next, values[i].ToStringView());
        }
        values[i].Reset();
      }
    }
  }

 private:
  [[nodiscard]] rocksdb::ReadOptions options() const {
    rocksdb::ReadOptions options;
    options.snapshot = snapshot_of(read_);
    options.fill_cache = read_.fill_cache;
    if (is_cached_ && database_.rows_outgrow_block_cache)
      options.fill_cache = is_near_ || is_time_to_fill();
    return options;
  }

  void keep(std::string_view key, std::string_view value) const {
    if (!is_cached_) return;
    database_.caches->add_row(key, value, sequence_);
    database_.direct_rows->note_fetch();
  }

  const Database& database_;
  Family family_;
  Storage::Read read_;
  bool is_cached_;
  Sequence sequence_;
  /// Of the last key that the cache lacked.
  bool is_near_ = false;
};

}  // namespace

bool RocksStorage::get(Family family, std::string_view key, Read read, std::string& value) const {
  Gets gets(*database_, family, read);
  const std::optional<bool> exists = gets.find(key, value);
  return exists ? *exists : gets.read(key, value);
}

void RocksStorage::get_many(Family family, std::span<const std::string_view> keys, Read read,
                            const Found& found) const {
  Gets gets(*database_, family, read);
  std::string value;
  boost::container::small_vector<std::size_t, 8> missed;
  for (std::size_t position = 0; position < keys.size(); ++position) {
    const std::optional<bool> exists = gets.find(keys[position], value);
    if (!exists) {
      missed.push_back(position);
    } else if (*exists) {
      found(position, value);
    }
  }
  if (missed.size() == 1 && gets.read(keys[missed[0]], value)) found(missed[0], value);
  if (missed.size() <= 1) return;
  std::ranges::sort(missed, {}, [&](std::size_t position) { return keys[position]; });
  gets.read(keys, {missed.data(), missed.size()}, found);
}

}  // namespace regiondb::engine
