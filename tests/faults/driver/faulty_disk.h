#pragma once

// A file system beneath real RocksDB, for tests. It can fail any call, and it knows which bytes and
// which directory entries have been synced. A crash does not disturb the running store: `image`
// gives the files that one would leave at this moment, and a new disk starts from them.
//
// It promises what POSIX does and no more. Syncing a file says nothing of its name, and syncing a
// directory nothing of its files' bytes. It never really syncs, which keeps it quick.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "region/api/hooks.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {

/// The bytes of each file, by its path inside the store.
using DiskImage = std::map<std::string, std::string>;

DiskImage read_image(const std::filesystem::path& directory);

struct DiskCall {
  enum Kind : std::uint8_t {
    open,
    read,
    list,
    start_sync,
    create,
    append,
    link,
    rename,
    remove,
    sync,
    sync_directory
  };

  Kind kind;
  /// Inside the store.
  std::string file;

  [[nodiscard]] bool changes_disk() const { return kind >= create; }
  [[nodiscard]] bool needs_space() const { return kind >= create && kind <= link; }
  [[nodiscard]] std::string to_string() const;
};

/// An append that fails leaves half of its bytes in the file.
enum class Fault : std::uint8_t { none, io_error, no_space };

enum class Crash : std::uint8_t {
  kill,       ///< All that was written stays.
  power_cut,  ///< Only what was synced stays.
  torn,  ///< Also some start of each file's other bytes, and of the directories' other changes.
};

/// It must outlive the stores opened on it. Any thread may use it.
class FaultyDisk {
 public:
  explicit FaultyDisk(const DiskImage& files = {});
  ~FaultyDisk();

  [[nodiscard]] const std::filesystem::path& path() const { return directory_.path(); }
  [[nodiscard]] rocksdb::Env* env() const { return env_.get(); }
  Result<Store> open(StoreOptions options = {}, std::function<void(region::Step)> on_step = {});

  /// From now on, `decide` is asked before each call, by one thread at a time. It may take an
  /// image.
  void before_each_call(std::function<Fault(const DiskCall&)> decide);
  void heal() { before_each_call({}); }

  [[nodiscard]] DiskImage image(Crash crash, std::uint64_t seed = 0) const;

 private:
  class FileSystem;
  TemporaryDirectory directory_;
  std::shared_ptr<FileSystem> file_system_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace regiondb::test
