#pragma once

// Sets of values of one type, in which NULL is a value like any other, and the smallest.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "query/syntax/statement.h"

namespace regiondb::query {

/// A place between values.
struct Cut {
  enum class Side : std::uint8_t { below, above, above_all };

  Value value{};
  Side side = Side::below;
};

struct Interval {
  Cut low{};
  Cut high{.side = Cut::Side::above_all};

  static Interval point(const Value& value) {
    return {{value, Cut::Side::below}, {value, Cut::Side::above}};
  }
  [[nodiscard]] bool is_point() const;
};

/// Ascending and apart, and none of them empty.
using Intervals = std::vector<Interval>;

/// Of intervals in any order, which may overlap or be empty.
Intervals united(Intervals intervals);
Intervals intersection(const Intervals& a, const Intervals& b);
Intervals complement(const Intervals& intervals);
Intervals all_but_null();

/// The value of `type` that equals `value`, if there is just one.
std::optional<Value> exactly(const Value& value, Type type);
/// The values `x` of `type` for which `x comparison value` is true.
Intervals values_where(Operation comparison, const Value& value, Type type);
/// All text that starts with `prefix`, and perhaps a little more.
Intervals text_starting_with(std::string_view prefix);

}  // namespace regiondb::query
