#pragma once

// The stores that this process has open. All connections to one directory share a Store.

#include <filesystem>
#include <map>
#include <string>

#include "regiondb/store.h"

namespace regiondb::python {

/// By name, as for `StoreOptions::set`.
using Settings = std::map<std::string, std::string>;

/// One connection's share of a store. The last to be released closes it.
class StoreShare {
 public:
  /// If the store is open already, it must have been opened with each of these settings.
  StoreShare(const std::filesystem::path& directory, const Settings& settings);
  StoreShare(const StoreShare&) = delete;
  StoreShare& operator=(const StoreShare&) = delete;
  ~StoreShare();

  /// Requires that it is not released.
  [[nodiscard]] const Store& store() const;
  /// Fails as `Store::close` does. Releasing again does nothing.
  Result<void> release();

  struct Open;

 private:
  Open* open_ = nullptr;
};

/// This process was forked from one that had opened a store. It has none of that one's threads,
/// RocksDB's included, and may have any of its locks held, so it must touch no store.
bool is_forked();
void refuse_if_forked();

/// For the process's exit, so that no store's thread outlives RocksDB's statics.
void close_all_stores();

}  // namespace regiondb::python
