// Destroying an iterator can delete files, so that is done outside the lock.

#include "engine/storage/rocksdb/spare_cursors.h"

#include <utility>

namespace regiondb::engine {

std::unique_ptr<rocksdb::Iterator> SpareCursors::take(const Source& source) {
  const Lock lock(mutex_);
  for (Spare& spare : spares_) {
    if (spare.cursor && spare.source == source) return std::move(spare.cursor);
  }
  return nullptr;
}

void SpareCursors::keep(const Source& source, std::unique_ptr<rocksdb::Iterator> cursor) noexcept {
  const Lock lock(mutex_);
  if (source.generation != generation_) return;
  for (Spare& spare : spares_) {
    if (spare.cursor && spare.source.sequence >= source.sequence) continue;
    spare.source = source;
    spare.cursor.swap(cursor);
    return;
  }
}

void SpareCursors::drop_all() {
  decltype(spares_) dropped;
  const Lock lock(mutex_);
  ++generation_;
  spares_.swap(dropped);
}

}  // namespace regiondb::engine
