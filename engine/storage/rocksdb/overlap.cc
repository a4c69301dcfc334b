#include "engine/storage/rocksdb/overlap.h"

#include <algorithm>

namespace regiondb::engine {
namespace {

constexpr std::uint64_t reads_between_looks = 1 << 14;
constexpr std::uint64_t merged_bytes_per_visit = 256;
/// Writes soon make new runs, so unless they are rare, a merge would only add to the bytes written.
constexpr std::uint64_t visits_per_write = 64;

}  // namespace

void Overlap::note_reads(Family family, std::uint64_t reads) {
  const std::uint64_t before = families_[static_cast<std::size_t>(family)].reads.fetch_add(reads);
  if ((before + reads) / reads_between_looks > before / reads_between_looks && when_due) when_due();
}

void Overlap::note_writes(std::span<const KeyEdit> edits) {
  std::array<std::uint64_t, family_names.size()> writes{};
  for (const KeyEdit& edit : edits) ++writes[static_cast<std::size_t>(edit.family)];
  for (std::size_t family = 0; family < writes.size(); ++family) {
    if (writes[family] > 0) families_[family].writes += writes[family];
  }
}

bool Overlap::is_worth_merging(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle,
                               Family family) {
  Tally& tally = families_[static_cast<std::size_t>(family)];
  if (tally.reads < reads_between_looks) return false;
  rocksdb::ColumnFamilyMetaData files;
  db.GetColumnFamilyMetaData(handle, &files);
  std::uint64_t runs = 0;
  for (const rocksdb::LevelMetaData& level : files.levels) {
    runs += level.level == 0 || level.files.empty() ? level.files.size() : 1;
  }
  tally.wasted += tally.reads.exchange(0) * (std::max<std::uint64_t>(runs, 1) - 1);
  tally.wasted -= std::min(tally.wasted, tally.writes.exchange(0) * visits_per_write);
  if (runs > 1 && tally.wasted * merged_bytes_per_visit <= files.size) return false;
  tally.wasted = 0;
  return runs > 1 && !db.GetOptions(handle).disable_auto_compactions;
}

}  // namespace regiondb::engine
