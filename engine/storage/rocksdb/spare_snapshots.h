#pragma once

#include <rocksdb/db.h>
#include <rocksdb/snapshot.h>

#include <array>
#include <atomic>
#include <memory>

#include "engine/mutex.h"
#include "engine/storage/storage.h"

namespace regiondb::engine {

struct RocksMoment final : Moment {
  explicit RocksMoment(rocksdb::DB& db) : taken(&db) {}
  mutable rocksdb::ManagedSnapshot taken;
};

/// RocksDB takes and releases a snapshot under the one mutex that its flushes and compactions hold
/// too. So a thread's last snapshot serves it again until something is written.
class SpareSnapshots {
 public:
  Storage::Snapshot latest(rocksdb::DB& db);
  /// Call it before any change to the files, for which a spare would keep dead keys alive.
  void drop_all();

 private:
  struct alignas(64) Spare {
    Mutex mutex;
    std::shared_ptr<const RocksMoment> moment GUARDED_BY(mutex);
  };

  std::array<Spare, 16> spares_;
  /// A bit for each that may hold one.
  std::atomic<unsigned> held_;
};

}  // namespace regiondb::engine
