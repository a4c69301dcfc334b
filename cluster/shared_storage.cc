#include "cluster/shared_storage.h"

#include <algorithm>
#include <random>
#include <thread>

#include "engine/failure.h"
#include "engine/sort/spool.h"
#include "engine/storage/sorted_run.h"

namespace regiondb::cluster {
namespace {

class SpooledRun final : public engine::RunBody {
 public:
  explicit SpooledRun(engine::Scratch& scratch) : records_(scratch, std::size_t{512} << 10) {}

  void add(std::string_view key, std::string_view value) override { records_.add(key, value); }
  void replay(const Visit& visit) override {
    while (const auto record = records_.next()) visit(record->key, record->value);
  }

 private:
  engine::Spool records_;
};

}  // namespace

void Attempt::give_way() {
  may_be_repeated_ = true;
  engine::fail(ErrorCode::conflict, "another process was quicker");
}

void Retries::after(const Error& error) {
  if (error.code != ErrorCode::conflict) {
    const auto now = std::chrono::steady_clock::now();
    if (!first_fault_) first_fault_ = now;
    if (now - *first_fault_ > patience_) throw Exception(error);
  }
  pause();
}

void Retries::pause() {
  thread_local std::minstd_rand random(std::random_device{}());
  const unsigned longest_microseconds = 1000U << std::min(++pauses_, 6);
  std::this_thread::sleep_for(std::chrono::microseconds(random() % longest_microseconds));
}

void SharedStorage::transact(const std::function<void(Attempt&)>& work) {
  for (Retries tries = retries();;) {
    std::unique_ptr<Attempt> attempt = begin();
    try {
      return work(*attempt);
    } catch (const Exception& failure) {
      if (!attempt->may_be_repeated()) throw;
      attempt.reset();
      tries.after(failure.error());
    }
  }
}

Storage::Snapshot SharedStorage::snapshot() const {
  Snapshot snapshot = snapshot_from_first_read();
  std::string unused;
  get(Family::catalog, "", {snapshot.get()}, unused);
  return snapshot;
}

bool SharedStorage::get(Family family, std::string_view key, Read read, std::string& value) const {
  bool exists = false;
  get_many(family, {&key, 1}, read, [&](std::size_t /*position*/, std::string_view found) {
    value = found;
    exists = true;
  });
  return exists;
}

void SharedStorage::write(Batch& batch, bool /*sync*/) {
  transact([&](Attempt& attempt) { attempt.commit(batch); });
}

void SharedStorage::update(std::string_view key, const std::function<void(std::string&)>& change) {
  transact([&](Attempt& attempt) {
    std::string record;
    get(Family::catalog, key, {attempt.snapshot().get()}, record);
    change(record);
    Batch batch(*this);
    batch.put(Family::catalog, key, record);
    attempt.commit(batch);
  });
}

std::unique_ptr<engine::RunBody> SharedStorage::new_run(Family /*family*/) {
  return std::make_unique<SpooledRun>(*this);
}

}  // namespace regiondb::cluster
