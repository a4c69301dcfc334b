#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace regiondb::region {

inline std::size_t number_of_this_thread() {
  static std::atomic<std::size_t> threads;
  thread_local const std::size_t number = threads++;
  return number;
}

/// Several of something that all threads change, so that they seldom meet at one. Two threads may
/// still be given the same.
template <typename Item>
class PerThread {
 public:
  static constexpr std::size_t count = 16;

  Item& mine() { return slots_[number_of_this_thread() % count].item; }
  void for_each(const auto& visit) {
    for (Slot& slot : slots_) visit(slot.item);
  }
  void for_each(const auto& visit) const {
    for (const Slot& slot : slots_) visit(slot.item);
  }

 private:
  struct alignas(64) Slot {
    Item item{};
  };
  std::array<Slot, count> slots_;
};

}  // namespace regiondb::region
