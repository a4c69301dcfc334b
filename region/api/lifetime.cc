#include "region/api/lifetime.h"

#include <chrono>
#include <thread>
#include <utility>

#include "engine/failure.h"

namespace regiondb::region {
namespace {

std::size_t number_of_this_thread() {
  static std::atomic<std::size_t> threads;
  thread_local const std::size_t number = threads++;
  return number;
}

}  // namespace

Lifetime::Call::Presence::Presence(Lifetime& lifetime)
    : count(lifetime.calls_[number_of_this_thread() % lifetime.calls_.size()].count) {
  ++count;
}

Lifetime::Call::Presence::~Presence() { count.fetch_sub(1, std::memory_order_release); }

Lifetime::Call::Call(Lifetime& lifetime) : presence_(lifetime) {
  if (lifetime.is_ending_) engine::fail(ErrorCode::refused, "the store has been closed");
}

Lifetime::Loan::Loan(Lifetime& lifetime, std::function<void()> give_back)
    : lifetime_(lifetime), give_back_(std::move(give_back)) {
  const engine::Lock lock(lifetime.mutex_);
  lifetime.loans_.push_back(*this);
}

Lifetime::Loan::~Loan() {
  const Call::Presence present(lifetime_);
  {
    const engine::Lock lock(lifetime_.mutex_);
    if (!is_linked()) return;
    lifetime_.loans_.erase(lifetime_.loans_.iterator_to(*this));
  }
  give_back_();
}

void Lifetime::begin_end() {
  is_ending_ = true;
  ending_.request_stop();
}

void Lifetime::finish_end() {
  wait_for_calls();
  {
    const engine::Lock lock(mutex_);
    loans_.clear_and_dispose([](Loan* loan) { loan->give_back_(); });
  }
  // For loans that their own destructors are giving back.
  wait_for_calls();
}

void Lifetime::wait_for_calls() const {
  for (const Calls& calls : calls_) {
    while (calls.count > 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

}  // namespace regiondb::region
