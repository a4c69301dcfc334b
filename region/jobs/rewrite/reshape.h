#pragma once

#include <span>
#include <string>
#include <vector>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// Holds a table's turn, and splits and merges its regions. The listener hears of them once the
/// turn has been given up.
class Reshaper {
 public:
  Reshaper(const Workshop& shop, TableLocks& locks, const Job& job);
  Reshaper(const Reshaper&) = delete;
  Reshaper& operator=(const Reshaper&) = delete;
  ~Reshaper();

  /// `places` ascend, and lie inside one region.
  void split(std::span<const std::string> places, bool automatic, const Job& job);
  /// Removes the boundary at which this region starts.
  void merge(std::size_t position, const Job& job);

 private:
  /// Replaces `count` regions by one from their start and one from each of `places`.
  void replace(std::size_t first, std::size_t count, std::span<const std::string> places,
               bool automatic, const Job& job);

  const Workshop& shop_;
  TableLocks& locks_;
  std::optional<Turns::Turn> turn_;
  std::vector<Event> events_;
};

// As Table's functions.
void split_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job);
void split_into(const Workshop& shop, TableLocks& table, std::size_t count, const Job& job);
void merge_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job);

}  // namespace regiondb::region
