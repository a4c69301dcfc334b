#include "region/catalog/store_clock.h"

#include <algorithm>
#include <chrono>

#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

/// After a crash the clock may stand still for this long.
constexpr std::chrono::milliseconds stored_ahead{100};

Timestamp system_time() {
  return std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now());
}

}  // namespace

StoreClock::StoreClock(Storage& storage, Source source)
    : storage_(storage),
      source_(source ? std::move(source) : system_time),
      stored_(storage.is_shared() ? Timestamp::max() : load_clock(storage)),
      latest_(storage.is_shared() ? Timestamp() : stored_.load()) {}

Timestamp StoreClock::advance_to(Timestamp time) {
  Timestamp latest = latest_;
  while (latest < time && !latest_.compare_exchange_weak(latest, time)) {
  }
  return std::max(latest, time);
}

Timestamp StoreClock::tick() {
  const Timestamp time = std::min(source_(), end);
  for (Timestamp latest = latest_;;) {
    const Timestamp next = std::max(time, latest + Timestamp::duration(1));
    if (latest_.compare_exchange_weak(latest, next)) return next;
  }
}

void StoreClock::prepare_write() {
  if (latest_.load() < stored_.load()) return;
  const engine::Lock lock(mutex_);
  if (const Timestamp latest = latest_; latest >= stored_.load()) store(latest + stored_ahead);
}

void StoreClock::save() {
  const engine::Lock lock(mutex_);
  if (stored_.load() != Timestamp() && stored_.load() != latest_.load() && !storage_.is_shared())
    store(latest_);
}

void StoreClock::store(Timestamp time) {
  Storage::Batch batch(storage_);
  store_clock(time, batch);
  storage_.write(batch, /*sync=*/false);
  stored_ = time;
}

}  // namespace regiondb::region
