#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>

#include "region/api/hooks.h"
#include "region/base/latency.h"
#include "region/base/locks.h"
#include "region/catalog/catalog.h"
#include "region/feed/feed.h"
#include "region/jobs/background/background.h"

namespace regiondb::region {

struct Meters {
  std::atomic<std::uint64_t> rows_written;
  std::atomic<std::uint64_t> row_bytes_written;
  std::atomic<std::uint64_t> entries_written;
  std::atomic<std::uint64_t> splits;
  std::atomic<std::uint64_t> merges;
  LatencyMeter writes;
  LatencyMeter gets;
  LatencyMeter scans;
};

/// An open store: what every handle and every background thread shares.
class Core {
 public:
  Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks test_hooks);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  /// With the gate closed, lets `edit` change a copy of the table's state and add to the batch that
  /// stores it, and publishes the copy. If anything throws, nothing has changed.
  void alter(TableLocks& table, const std::function<void(TableState&, Storage::Batch&)>& edit);
  /// The same for a change that the user asked for, which is then as durable as a write.
  void define(TableLocks& table, const std::function<void(TableState&)>& edit);
  /// `Catalog::publish`, with the feed's record of it and the background work that follows from it.
  void publish(const TableState* before, std::shared_ptr<TableState> after, Storage::Batch& batch);
  void make_durable() {
    if (options.sync) storage.sync();
  }

  void reach(Step step) const {
    if (hooks.on_step) hooks.on_step(step);
  }
  /// Call with no lock held.
  void announce(const Event& event) const noexcept;

  const StoreOptions options;
  const Hooks hooks;
  Storage storage;
  index::FilterMemory filter_memory;
  Catalog catalog;
  Feed feed;
  Stripes row_locks;
  Stripes value_locks;
  Meters meters;
  std::atomic<bool> closing = false;
  /// Last, so that its threads stop first.
  Background background;

 private:
  void recover();
};

/// What a Table points to.
struct TableHandle {
  std::shared_ptr<Core> core;
  std::shared_ptr<TableLocks> locks;
};

}  // namespace regiondb::region
