#pragma once

#include <span>
#include <string>
#include <vector>

#include "region/jobs/rewrite/move_entries.h"

namespace regiondb::region {

/// Holds a table's turn, and splits and merges its regions. The listener hears of them once the
/// turn has been given up.
class Reshaper {
 public:
  Reshaper(const Workshop& shop, TableLocks& locks, const Job& job);
  Reshaper(const Reshaper&) = delete;
  Reshaper& operator=(const Reshaper&) = delete;
  ~Reshaper();

  /// Makes all of these splits or merges, or none. They ascend, and share no region.
  void replace(std::span<const NewShape> shapes, const Job& job);

 private:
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
