#pragma once

// Builds that check invariants count the locks that each thread holds, and so find a wrong order
// without the deadlock.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/invariant.h"

namespace regiondb::region {

/// In the order taken. A thread holds one lock of a rank, but any number of gates, by table id.
enum class Rank : std::uint8_t { turn, gate, rows, values, feed, catalog };

class LockOrder {
  using Counts = std::array<int, static_cast<std::size_t>(Rank::catalog) + 1>;

 public:
  /// Make it before the lock is taken, and keep it as long.
  class Place {
   public:
    explicit Place(Rank rank) : rank_(rank) { take(rank); }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() { release(rank_); }

   private:
    Rank rank_;
  };

  /// Around the user's code, which may use another store.
  class Aside {
   public:
    Aside() {
      if constexpr (engine::checks_invariants) before_ = std::exchange(held(), {});
    }
    Aside(const Aside&) = delete;
    Aside& operator=(const Aside&) = delete;
    ~Aside() {
      if constexpr (engine::checks_invariants) {
        for (std::size_t rank = 0; rank < before_.size(); ++rank) held()[rank] += before_[rank];
      }
    }

   private:
    Counts before_{};
  };

  static void take(Rank rank) {
    engine::assert_that("locks are taken in order", [&] {
      const int* const later = &count_of(rank) + (rank == Rank::gate ? 1 : 0);
      return std::none_of(later, held().cend(), [](int count) { return count > 0; });
    });
    if constexpr (engine::checks_invariants) ++count_of(rank);
  }
  static void release(Rank rank) {
    if constexpr (engine::checks_invariants) --count_of(rank);
  }
  /// For assertions.
  static bool holds(Rank rank) { return count_of(rank) > 0; }

 private:
  static Counts& held() {
    thread_local Counts counts{};
    return counts;
  }
  static int& count_of(Rank rank) { return held()[static_cast<std::size_t>(rank)]; }
};

}  // namespace regiondb::region
