#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "regiondb/session.h"

struct regiondb_connection {
  struct SharedStore {
    explicit SharedStore(regiondb::Store store) : store(std::move(store)) {}
    const regiondb::Store store;
    std::atomic<int> connections = 0;
  };

  explicit regiondb_connection(const std::shared_ptr<SharedStore>& shared)
      : shared(shared), session(shared->store) {
    ++shared->connections;
  }

  const std::shared_ptr<SharedStore> shared;
  regiondb::Session session;
  /// Those not yet finalized.
  std::size_t statements = 0;
};
