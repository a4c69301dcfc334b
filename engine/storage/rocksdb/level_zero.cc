#include "engine/storage/rocksdb/level_zero.h"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "engine/storage/rocksdb/live_files.h"
#include "engine/storage/rocksdb/release.h"

namespace regiondb::engine {
namespace {

/// The newest first.
std::vector<rocksdb::SstFileMetaData> level_zero_of(rocksdb::DB& db,
                                                    rocksdb::ColumnFamilyHandle* family) {
  return live_files(db, *family).levels.front().files;
}

bool is_tangled(const std::vector<rocksdb::SstFileMetaData>& files) {
  auto least_of_newer = std::numeric_limits<rocksdb::SequenceNumber>::max();
  for (const rocksdb::SstFileMetaData& file : files) {
    // An ingested file has one number, and 7.8 expects that anywhere.
    const bool has_many = file.smallest_seqno != file.largest_seqno;
    if (has_many && file.largest_seqno >= least_of_newer) return true;
    least_of_newer = std::min(least_of_newer, file.smallest_seqno);
  }
  return false;
}

}  // namespace

rocksdb::Status untangle_level_zero(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  if (!REGIONDB_ROCKSDB_FROM(7, 10) || !is_tangled(level_zero_of(db, family))) return {};

  // This waits for the compactions that have the files now.
  if (rocksdb::Status paused = db.PauseBackgroundWork(); !paused.ok()) return paused;
  std::vector<std::string> names;
  for (const rocksdb::SstFileMetaData& file : level_zero_of(db, family)) names.push_back(file.name);
  return names.size() < 2 ? rocksdb::Status() : db.CompactFiles({}, family, names, 0);
}

}  // namespace regiondb::engine
