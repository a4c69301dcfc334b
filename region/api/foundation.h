#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "region/api/hooks.h"
#include "region/catalog/catalog.h"
#include "region/jobs/peers.h"
#include "region/write/arbiter.h"

namespace regiondb::region {

/// The parts in which a directory and a cluster differ.
struct Foundation {
  std::unique_ptr<Storage> storage{};
  std::unique_ptr<Catalog> catalog{};
  /// Both are null except on a cluster.
  std::unique_ptr<Arbiter> arbiter{};
  std::unique_ptr<Peers> peers{};
};

Foundation lay_foundation(const std::filesystem::path& place, const StoreOptions& options,
                          const Hooks& hooks, const std::stop_token& closing);

/// The one entry of the cluster's module, which is loaded only for such a store.
extern "C" void regiondb_open_cluster(const std::string& address, const StoreOptions& options,
                                      const std::stop_token& closing, Foundation& foundation);

}  // namespace regiondb::region
