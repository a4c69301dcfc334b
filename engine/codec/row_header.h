#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/row.h"

namespace regiondb::engine {

/// A packed row or an entry's value, taken apart.
struct RowParts {
  RowParts() = default;
  /// It keeps views of `packed`, which may be empty. Fails with `corruption`.
  explicit RowParts(std::string_view packed);

  [[nodiscard]] std::string packed() const;

  std::optional<Timestamp> time;
  /// As `pack_dynamic` gives them.
  std::string_view dynamic;
  std::string_view fields;
};

/// Puts a time into a packed row, or takes it out.
void set_time(std::string& packed, std::optional<Timestamp> time);

/// Empty if all are NULL. Fails on a bad or repeated name, and on a value that does not fit.
std::string pack_dynamic(std::vector<DynamicColumn> columns);
std::vector<DynamicColumn> unpack_dynamic(std::string_view packed);

/// Microseconds since 1970, in eight bytes.
void put_time(std::string& out, Timestamp time);
Timestamp take_time(std::string_view& in);

}  // namespace regiondb::engine
