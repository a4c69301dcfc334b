#pragma once

#include <filesystem>

#include "engine/storage/rocksdb/rocks_storage.h"

namespace regiondb::engine {

/// A copy of a storage at one moment, made while writes go on. It holds nothing that a power cut
/// could take from the original. Until `finish` it lies under a temporary name beside its
/// destination, and goes with this object.
class Checkpoint {
 public:
  /// Fails if the destination exists.
  Checkpoint(RocksStorage& storage, const std::filesystem::path& destination);

  /// Where it can be opened before `finish`.
  [[nodiscard]] std::filesystem::path path() const { return staging_.path / "store"; }
  void finish();

 private:
  struct Staging {
    Staging(const std::filesystem::path& destination, rocksdb::Env& env);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    std::filesystem::path path;
  };

  rocksdb::Env& env_;
  std::filesystem::path destination_;
  Staging staging_;
};

}  // namespace regiondb::engine
