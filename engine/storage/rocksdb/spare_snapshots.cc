#include "engine/storage/rocksdb/spare_snapshots.h"

#include <bit>

namespace regiondb::engine {

Storage::Snapshot SpareSnapshots::latest(rocksdb::DB& db) {
  static std::atomic<std::size_t> threads;
  thread_local const std::size_t thread = threads++;
  const std::size_t position = thread % spares_.size();
  Spare& spare = spares_[position];
  const Lock lock(spare.mutex);
  if (!spare.moment ||
      spare.moment->taken.snapshot()->GetSequenceNumber() != db.GetLatestSequenceNumber()) {
    spare.moment = std::make_shared<RocksMoment>(db);
    held_ |= 1U << position;
  }
  return spare.moment;
}

void SpareSnapshots::drop_all() {
  for (unsigned held = held_; held != 0; held &= held - 1) {
    const int position = std::countr_zero(held);
    Spare& spare = spares_[position];
    const Lock lock(spare.mutex);
    spare.moment.reset();
    held_ &= ~(1U << position);
  }
}

}  // namespace regiondb::engine
