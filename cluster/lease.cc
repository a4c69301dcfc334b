#include "cluster/lease.h"

#include <random>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/codec/row_header.h"
#include "engine/failure.h"

namespace regiondb::cluster {

Lease::Lease(Leases& leases, std::string key, std::uint64_t holder)
    : leases_(leases), key_(std::move(key)), holder_(holder) {
  const engine::Lock lock(leases_.mutex_);
  leases_.keys_by_holder_[holder_] = key_;
}

Lease::~Lease() {
  {
    const engine::Lock lock(leases_.mutex_);
    leases_.keys_by_holder_.erase(holder_);
  }
  if (is_lost_) return;
  std::ignore = engine::guarded([&] {
    leases_.storage_.transact([&](Attempt& attempt) {
      Storage::Batch batch(leases_.storage_);
      give_up(attempt, batch);
      attempt.commit(batch);
    });
  });
}

void Lease::prove(const Attempt& attempt, Storage::Batch& batch) {
  is_lost_ = !leases_.renew(key_, holder_, attempt, batch);
  if (!is_lost_) return;
  engine::fail(
      ErrorCode::conflict,
      "this process was paused or cut off for longer than its lease ({} s), and another has "
      "taken its place; run this again",
      Leases::length.count());
}

void Lease::give_up(const Attempt& attempt, Storage::Batch& batch) {
  prove(attempt, batch);
  batch.erase(Family::catalog, key_);
}

void Lease::write(Storage::Batch& batch) {
  leases_.storage_.transact([&](Attempt& attempt) {
    prove(attempt, batch);
    attempt.commit(batch);
  });
}

Leases::Leases(SharedStorage& storage, std::stop_token closing)
    : storage_(storage),
      closing_(std::move(closing)),
      renewer_([this](const std::stop_token& stop) { keep_renewing(stop); }) {}

std::unique_ptr<Lease> Leases::try_take(const std::string& key) {
  std::random_device entropy;
  const std::uint64_t holder = std::uniform_int_distribution<std::uint64_t>()(entropy);
  bool is_taken = false;
  storage_.transact([&](Attempt& attempt) {
    is_taken = is_free(attempt.record(storage_, key));
    if (!is_taken) return;
    Storage::Batch batch(storage_);
    put(key, holder, batch);
    attempt.commit(batch);
  });
  return is_taken ? std::make_unique<Lease>(*this, key, holder) : nullptr;
}

std::unique_ptr<Lease> Leases::take(const std::string& key, const std::stop_token& stop) {
  for (;; wait_until_free(key, stop)) {
    if (std::unique_ptr<Lease> lease = try_take(key)) return lease;
  }
}

void Leases::wait_until_free(const std::string& key, const std::stop_token& stop) const {
  std::string record;
  for (Retries tries = storage_.retries();
       storage_.get(Family::catalog, key, {}, record) && !is_free(record); tries.pause()) {
    if (stop.stop_requested() || closing_.stop_requested())
      engine::fail(ErrorCode::cancelled, "cancelled");
  }
}

bool Leases::is_free(std::string_view record) const {
  if (record.empty()) return true;
  engine::take_fixed(record);
  return engine::take_time(record) < storage_.now();
}

void Leases::put(const std::string& key, std::uint64_t holder, Storage::Batch& batch) const {
  std::string record;
  engine::put_fixed(record, holder);
  engine::put_time(record, storage_.now() + length);
  batch.put(Family::catalog, key, record);
}

bool Leases::renew(const std::string& key, std::uint64_t holder, const Attempt& attempt,
                   Storage::Batch& batch) const {
  const std::string record = attempt.record(storage_, key);
  if (std::string_view in = record; in.empty() || engine::take_fixed(in) != holder) return false;
  put(key, holder, batch);
  return true;
}

void Leases::keep_renewing(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::map<std::uint64_t, std::string> held;
    {
      const engine::Lock lock(mutex_);
      never_.wait_for(mutex_, stop, std::chrono::seconds(1), [] { return false; });
      held = keys_by_holder_;
    }
    for (const auto& lease : held) {
      // Its holder learns of any loss when it next proves it.
      std::ignore = engine::guarded([&] {
        storage_.transact([&](Attempt& attempt) {
          Storage::Batch batch(storage_);
          if (renew(lease.second, lease.first, attempt, batch)) attempt.commit(batch);
        });
      });
    }
  }
}

}  // namespace regiondb::cluster
