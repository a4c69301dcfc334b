#pragma once

#include <functional>
#include <stop_token>

#include "index/filter_memory.h"
#include "region/base/meters.h"
#include "region/base/steps.h"
#include "region/jobs/peers.h"
#include "region/write/alterer.h"
#include "region/write/writer.h"

namespace regiondb::region {

/// What is handed to a job that changes rows, regions or indexes.
struct Workshop {
  const StoreOptions& options;
  Storage& storage;
  Catalog& catalog;
  Feed& feed;
  Writer& writer;
  Alterer& alterer;
  index::FilterMemory& filter_memory;
  Meters& meters;
  const Steps& steps;
  const Upkeep& upkeep;
  /// Null except on a cluster.
  Peers* peers;
  /// Requested when the store begins to close.
  std::stop_token closing;
  /// Tells the user's listener, and never fails. Call it with no lock held.
  std::function<void(const Event&)> announce;
};

}  // namespace regiondb::region
