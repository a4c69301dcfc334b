#include "cluster/lease.h"

#include <random>
#include <utility>

#include "cluster/keys.h"
#include "engine/codec/row_header.h"
#include "engine/failure.h"

namespace regiondb::cluster {
namespace {

std::string time_key(const std::string& key) { return key + "until"; }

}  // namespace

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

void Lease::confirm(Storage::Read read) {
  is_lost_ = !leases_.is_held_by(key_, holder_, read);
  if (!is_lost_) return;
  engine::fail(
      ErrorCode::conflict,
      "this process was paused or cut off for longer than its lease ({} s), and another has "
      "taken its place; run this again",
      Leases::length.count());
}

void Lease::prove(const Attempt& attempt, Storage::Batch& batch) {
  confirm({attempt.snapshot().get()});
  batch.put(Family::catalog, key_, numbered(fixed(holder_), ++proofs_));
}

void Lease::give_up(const Attempt& attempt, Storage::Batch& batch) {
  confirm({attempt.snapshot().get()});
  batch.erase(Family::catalog, key_);
  batch.erase(Family::catalog, time_key(key_));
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
    is_taken = is_free(key, {attempt.snapshot().get()});
    if (!is_taken) return;
    Storage::Batch batch(storage_);
    batch.put(Family::catalog, key, fixed(holder));
    prolong(key, batch);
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
  for (Retries tries = storage_.retries(); !is_free(key, {}); tries.pause()) {
    if (stop.stop_requested() || closing_.stop_requested())
      engine::fail(ErrorCode::cancelled, "cancelled");
  }
}

bool Leases::is_free(const std::string& key, Storage::Read read) const {
  std::string record;
  if (!storage_.get(Family::catalog, time_key(key), read, record)) return true;
  std::string_view in = record;
  return engine::take_time(in) < storage_.now();
}

bool Leases::is_held_by(const std::string& key, std::uint64_t holder, Storage::Read read) const {
  std::string record;
  return storage_.get(Family::catalog, key, read, record) && record.starts_with(fixed(holder));
}

void Leases::prolong(const std::string& key, Storage::Batch& batch) const {
  std::string record;
  engine::put_time(record, storage_.now() + length);
  batch.put(Family::catalog, time_key(key), record);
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
        const std::unique_ptr<Attempt> attempt = storage_.begin();
        if (!is_held_by(lease.second, lease.first, {attempt->snapshot().get()})) return;
        Storage::Batch batch(storage_);
        prolong(lease.second, batch);
        attempt->commit(batch);
      });
    }
  }
}

}  // namespace regiondb::cluster
