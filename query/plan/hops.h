#pragma once

#include <optional>

#include "query/plan/route.h"

namespace regiondb::query {

/// The scans that a skip scan is made of: for each value of the part that it hops along, one to
/// find the value and one to read the leg's tails under it.
class Hops {
 public:
  /// The leg must outlive it.
  Hops(const Relation& relation, const Leg& leg);

  /// Gives the first row that has not been passed, if there is one.
  [[nodiscard]] const Scan& probe() const { return probe_; }
  /// Passes all rows with the value that the probe found, and returns the scan for those wanted.
  Scan pass(const Row& found);
  /// For all the rows that have been passed, and for all the others.
  [[nodiscard]] Scan passed() const;
  [[nodiscard]] Scan rest() const;

 private:
  const Leg& leg_;
  Scan probe_;
  std::size_t column_;
  bool ascends_;
};

}  // namespace regiondb::query
