#include "engine/storage/rocksdb/dead_keys.h"

#include <algorithm>

namespace regiondb::engine {
namespace {

/// Less than both of these costs neither much time nor much space.
constexpr std::uint64_t worth_compacting_tombstones = 10'000;
constexpr std::uint64_t worth_compacting_bytes = std::uint64_t{8} << 20;

struct Census {
  /// Of all kinds and versions.
  std::uint64_t keys = 0;
  std::uint64_t tombstones = 0;
  std::uint64_t file_bytes = 0;
};

Census census_of(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  using Properties = rocksdb::DB::Properties;
  const auto number = [&](const std::string& property) {
    std::uint64_t value = 0;
    return db.GetIntProperty(family, property, &value) ? value : 0;
  };
  Census census{
      number(Properties::kNumEntriesActiveMemTable) + number(Properties::kNumEntriesImmMemTables),
      number(Properties::kNumDeletesActiveMemTable) + number(Properties::kNumDeletesImmMemTables)};
  rocksdb::TablePropertiesCollection files;
  if (!db.GetPropertiesOfAllTables(family, &files).ok()) return {};
  for (const auto& [name, file] : files) {
    census.keys += file->num_entries;
    census.tombstones += file->num_deletions - file->num_range_deletions;
    census.file_bytes += file->data_size;
  }
  return census;
}

}  // namespace

void DeadKeys::note(std::span<const KeyEdit> edits) {
  std::array<std::uint64_t, family_names.size()> erasures{};
  for (const KeyEdit& edit : edits)
    erasures[static_cast<std::size_t>(edit.family)] += edit.value ? 0 : 1;
  for (std::size_t family = 0; family < erasures.size(); ++family) {
    if (erasures[family] > 0) families_[family].erasures += erasures[family];
  }
}

void DeadKeys::if_crowded(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle, Family family,
                          const std::function<void()>& compact) {
  Tally& tally = families_[static_cast<std::size_t>(family)];
  const std::uint64_t erasures = tally.erasures;
  if (erasures < tally.next_look) return;
  const Census census = census_of(db, handle);
  tally.next_look = erasures + 1 + census.keys / 64;
  tally.left_over = std::min(tally.left_over, census.tombstones);

  // A tombstone and the key that it hides are two dead keys.
  const bool is_half_dead = 4 * census.tombstones > census.keys;
  const bool is_large = census.tombstones >= worth_compacting_tombstones ||
                        census.file_bytes >= worth_compacting_bytes;
  if (!is_half_dead || !is_large || census.tombstones < 2 * tally.left_over ||
      db.GetOptions(handle).disable_auto_compactions) {
    return;
  }
  compact();
  // Those that have come meanwhile are not its failure.
  const std::uint64_t left = census_of(db, handle).tombstones;
  tally.left_over = left - std::min(left, tally.erasures - erasures);
  tally.next_look = erasures + 1;
}

}  // namespace regiondb::engine
