#pragma once

#include <string>
#include <string_view>

namespace regiondb::engine {

/// A table's places from `begin` up to, and without, `end`. An empty `end` is no bound.
struct Places {
  std::string begin{};
  std::string end{};

  [[nodiscard]] bool ends_by(std::string_view place) const { return !end.empty() && end <= place; }
  [[nodiscard]] bool empty() const { return ends_by(begin); }
  [[nodiscard]] Places within(const Places& bounds) const {
    return {begin < bounds.begin ? bounds.begin : begin,
            end.empty() || bounds.ends_by(end) ? bounds.end : end};
  }
  bool operator==(const Places&) const = default;
};

}  // namespace regiondb::engine
