#include "engine/storage/rocksdb/direct/file_set.h"

#include <algorithm>
#include <span>

#include "engine/failure.h"
#include "engine/storage/rocksdb/live_files.h"

namespace regiondb::engine {

FileSet::FileSet(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  const rocksdb::ColumnFamilyMetaData listed = live_files(db, *family);
  for (const rocksdb::LevelMetaData& level : listed.levels) {
    for (const rocksdb::SstFileMetaData& file : level.files) {
      if (level.level == 0 || &file == level.files.data()) run_sizes_.push_back(0);
      ++run_sizes_.back();
      files_.push_back({file});
    }
  }
}

bool FileSet::has(const std::string& name) const {
  return std::ranges::any_of(
      files_, [&](const File& file) { return file.listed.relative_filename == name; });
}

std::uint64_t FileSet::bytes_besides(const HashedFiles& known) const {
  std::uint64_t bytes = 0;
  for (const File& file : files_) {
    if (!known.contains(file.listed.relative_filename)) bytes += file.listed.size;
  }
  return bytes;
}

std::uint64_t FileSet::read_properties(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  rocksdb::TablePropertiesCollection by_path;
  // A file that has none is not hashed.
  db.GetPropertiesOfAllTables(family, &by_path).PermitUncheckedError();
  std::uint64_t memory = 0;
  for (File& file : files_) {
    const auto found = by_path.find(file.listed.directory + '/' + file.listed.relative_filename);
    if (found == by_path.end()) continue;
    file.properties = found->second;
    memory += HashedFile::memory_for(*file.properties);
  }
  return memory;
}

HashedFiles FileSet::hash(const HashedFile::Means& means, const HashedFiles& known) {
  HashedFiles all;
  for (File& file : files_) {
    const std::string& name = file.listed.relative_filename;
    if (known.contains(name)) {
      file.hashed = known.at(name);
    } else if (file.properties && !means.stopped) {
      std::ignore = guarded([&] {
        file.hashed = std::make_shared<HashedFile>(means, file.listed.directory + '/' + name,
                                                   file.listed.size, *file.properties);
      });
    }
    all[name] = file.hashed;
  }
  return all;
}

std::optional<bool> FileSet::find(std::string_view key, std::uint64_t hash,
                                  std::string& value) const {
  using Holds = HashedFile::Holds;
  std::span<const File> rest = files_;
  for (const std::size_t size : run_sizes_) {
    const std::span<const File> run = rest.first(size);
    rest = rest.subspan(size);
    // A key's versions may go on in the next file.
    for (auto file = std::ranges::partition_point(
             run, [&](const File& one) { return one.listed.largestkey < key; });
         file != run.end() && file->listed.smallestkey <= key; ++file) {
      const Holds holds = file->hashed ? file->hashed->find(key, hash, value) : Holds::unknown;
      if (holds == Holds::unknown) return std::nullopt;
      if (holds != Holds::nothing) return holds == Holds::value;
    }
  }
  return false;
}

}  // namespace regiondb::engine
