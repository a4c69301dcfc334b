#include "region/base/locks.h"

#include <algorithm>

namespace regiondb::region {

void Gate::lock_outer() try { outer->lock({}); } catch (...) {
  open();
  throw;
}

Turns::Turn::Turn(Turns& turns, const Job& job) : turns_(turns) {
  turns.wait_in_line(*this, job);
  try {
    if (turns.outer) turns.outer->lock(job.stop());
  } catch (...) {
    turns.leave_line();
    throw;
  }
}

Turns::Turn::~Turn() {
  if (turns_.outer) turns_.outer->unlock();
  turns_.leave_line();
}

void Turns::write(engine::Storage& storage, engine::Storage::Batch& batch) const {
  if (outer) return outer->write(batch);
  if (!batch.empty()) storage.write(batch, /*sync=*/false);
}

void Turns::wait_in_line(const Turn& turn, const Job& job) {
  const engine::Lock lock(mutex_);
  line_.push_back(&turn);
  const auto first = [&]() REQUIRES(mutex_) { return line_.front() == &turn; };
  if (changed_.wait(mutex_, job.stop(), first)) return;
  line_.remove(&turn);
  job.check();
}

void Turns::leave_line() {
  const engine::Lock lock(mutex_);
  line_.pop_front();
  changed_.notify_all();
}

Stripes::Held::Held(Stripes& stripes, std::vector<std::uint64_t> hashes)
    : place_(stripes.rank_), stripes_(stripes), numbers_(std::move(hashes)) {
  for (std::uint64_t& number : numbers_) number %= count;
  std::ranges::sort(numbers_);
  numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());

  const engine::Lock lock(stripes.mutex_);
  for (const std::uint64_t number : numbers_) {
    while (stripes.taken_[number]) stripes.released_.wait(stripes.mutex_);
    stripes.taken_[number] = true;
  }
}

Stripes::Held::~Held() {
  const engine::Lock lock(stripes_.mutex_);
  for (const std::uint64_t number : numbers_) stripes_.taken_[number] = false;
  stripes_.released_.notify_all();
}

}  // namespace regiondb::region
