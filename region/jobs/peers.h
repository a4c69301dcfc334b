#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "region/catalog/state.h"

namespace regiondb::region {

/// On a cluster, what a job must arrange with the other processes. Any thread may use it.
class Peers {
 public:
  /// The changes that all processes make to some entries, for a rewrite that has the table's turn.
  class Journal {
   public:
    virtual ~Journal() = default;
    /// Tells `listener` of each change that was committed before the call, and that it has not
    /// been told of. With the gate closed, that is all of them.
    virtual void gather(CommitListener& listener, bool is_gate_closed) = 0;
    /// Call it with the gate closed.
    virtual void end() = 0;
  };

  virtual ~Peers() = default;

  /// Call it with the gate closed. The regions are known by position.
  virtual std::unique_ptr<Journal> start_journal(const TableState& table,
                                                 const std::vector<std::size_t>& regions,
                                                 std::vector<std::uint64_t> index_ids) = 0;
  /// No other process takes on the build while this lives. Null if one has.
  virtual std::shared_ptr<const void> claim_build(std::uint64_t index_id) = 0;
  /// Learns of the others' changes, and clears up after those that have died. Call it now and then.
  virtual void patrol() = 0;
};

}  // namespace regiondb::region
