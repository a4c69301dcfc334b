#pragma once

// A transaction cannot delete a range of any size. So it only records the range, in the catalog's
// collection, and any process deletes the documents later. Nothing writes to such a range again.

#include <atomic>
#include <chrono>
#include <string>
#include <vector>

#include "cluster/mongodb/moment.h"

namespace regiondb::cluster {

class Erasures {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Erasures(const Link& link) : link_(link) {}

  /// That of the range's record.
  static std::string id_of(const IdRange& range) { return "x" + range.begin + " " + range.end; }
  /// Those that are not yet carried out.
  [[nodiscard]] std::vector<IdRange> at(const engine::Moment& snapshot) const;

  void note_new() { next_look_ = Clock::time_point(); }
  /// Carries them all out, if there are new ones of ours or it is time to look for others'.
  void carry_out();
  /// That gives up a little while from now, and leaves the rest to other processes.
  void stop_soon() { deadline_ = Clock::now() + std::chrono::seconds(2); }

 private:
  /// False if it has given up.
  bool delete_all(const IdRange& range);

  const Link& link_;
  std::atomic<Clock::time_point> next_look_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
};

}  // namespace regiondb::cluster
