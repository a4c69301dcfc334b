#include "region/api/lifetime.h"

#include <chrono>
#include <thread>
#include <utility>

#include "engine/failure.h"

namespace regiondb::region {

Lifetime::Call::Presence::Presence(Lifetime& lifetime) : count(lifetime.calls_.mine()) { ++count; }

Lifetime::Call::Presence::~Presence() { count.fetch_sub(1, std::memory_order_release); }

Lifetime::Call::Call(Lifetime& lifetime) : presence_(lifetime) {
  if (lifetime.is_ending_) engine::fail(ErrorCode::refused, "the store has been closed");
}

Lifetime::Loan::Loan(Lifetime& lifetime, std::function<void()> give_back)
    : lifetime_(lifetime), loans_(lifetime.loans_.mine()), give_back_(std::move(give_back)) {
  const engine::Lock lock(loans_.mutex);
  loans_.list.push_back(*this);
}

Lifetime::Loan::~Loan() {
  const Call::Presence present(lifetime_);
  {
    const engine::Lock lock(loans_.mutex);
    if (!is_linked()) return;
    loans_.list.erase(loans_.list.iterator_to(*this));
  }
  give_back_();
}

void Lifetime::begin_end() {
  is_ending_ = true;
  ending_.request_stop();
}

void Lifetime::finish_end() {
  wait_for_calls();
  loans_.for_each([](Loans& loans) {
    const engine::Lock lock(loans.mutex);
    loans.list.clear_and_dispose([](Loan* loan) { loan->give_back_(); });
  });
  // For loans that their own destructors are giving back.
  wait_for_calls();
}

void Lifetime::wait_for_calls() const {
  calls_.for_each([](const std::atomic<std::uint32_t>& calls) {
    while (calls > 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
  });
}

}  // namespace regiondb::region
