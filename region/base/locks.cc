#include "region/base/locks.h"

#include <algorithm>

namespace regiondb::region {

Turns::Turn::Turn(Turns& turns, const Job& job) : turns_(turns) {
  const engine::Lock lock(turns.mutex_);
  turns.line_.push_back(this);
  const auto first = [&]() REQUIRES(turns.mutex_) { return turns.line_.front() == this; };
  if (turns.changed_.wait(turns.mutex_, job.stop(), first)) return;
  turns.line_.remove(this);
  job.check();
}

Turns::Turn::~Turn() {
  const engine::Lock lock(turns_.mutex_);
  turns_.line_.pop_front();
  turns_.changed_.notify_all();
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
