#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "region/api/hooks.h"
#include "region/jobs/background/background.h"
#include "region/write/follower.h"

namespace regiondb::region {

/// An open store. It owns the parts and hands each what it uses; only the handles see it.
class Core {
 public:
  Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks hooks);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  const StoreOptions options;
  const Steps steps;
  const Upkeep upkeep;
  Meters meters;
  std::atomic<bool> closing = false;
  Storage storage;
  index::FilterMemory filter_memory;
  Catalog catalog;
  Feed feed;
  Writer writer;
  Alterer alterer;
  Follower follower;
  const Workshop workshop;
  /// Last, so that its threads stop first.
  Background background;

 private:
  void announce(const Event& event) const noexcept;
};

/// What a Table points to.
struct TableHandle {
  std::shared_ptr<Core> core;
  std::shared_ptr<TableLocks> locks;
};

}  // namespace regiondb::region
