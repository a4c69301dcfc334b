#include "query/plan/hops.h"

namespace regiondb::query {

Hops::Hops(const Relation& relation, const Leg& leg)
    : leg_(leg),
      probe_{.index = leg.scan.index,
             .ranges = leg.scan.ranges,
             .order = leg.scan.order == Order::reverse ? Order::reverse : Order::forward,
             .read = leg.scan.read,
             .limit = 1,
             .all_versions = leg.scan.all_versions,
             .as_of = leg.scan.as_of} {
  probe_.ranges.resize(1);
  const std::size_t part = probe_.ranges[0].prefix.size();
  column_ = leg.layout->parts[part]->slot;
  ascends_ =
      (probe_.order == Order::forward) == (leg.layout->directions[part] == Direction::ascending);
  probe_.read.columns = std::vector{relation.spec().columns[column_].name};
}

Scan Hops::pass(const Row& found) {
  const Value& value = found.values()[column_];
  Range& left = probe_.ranges[0];
  (ascends_ ? left.min : left.max) = Bound{value, /*inclusive=*/false};

  Scan scan = leg_.scan;
  scan.ranges = leg_.tails;
  for (Range& tail : scan.ranges) {
    tail.prefix.insert(tail.prefix.begin(), value);
    tail.prefix.insert(tail.prefix.begin(), left.prefix.begin(), left.prefix.end());
  }
  return scan;
}

Scan Hops::passed() const {
  Scan scan = leg_.scan;
  scan.ranges.resize(1);
  const Range& left = probe_.ranges[0];
  (ascends_ ? scan.ranges[0].max : scan.ranges[0].min) =
      Bound{(ascends_ ? left.min : left.max).value().value};
  return scan;
}

Scan Hops::rest() const {
  Scan scan = leg_.scan;
  scan.ranges = probe_.ranges;
  return scan;
}

}  // namespace regiondb::query
