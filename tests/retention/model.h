#pragma once

// A table with a Retention, as plainly as can be: whatever is hidden is dropped at once.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "regiondb/regiondb.h"

namespace regiondb::test {

/// Times are in seconds.
struct ModelState {
  std::optional<std::int64_t> city{};
  std::optional<std::int64_t> code{};
  std::optional<std::int64_t> seen{};
  /// A dynamic column.
  std::optional<std::int64_t> extra{};
  std::optional<std::int64_t> written{};
  std::int64_t end = INT64_MAX;
};

struct RetentionModel {
  [[nodiscard]] const ModelState* current(std::int64_t id) const {
    const auto row = rows.find(id);
    return row != rows.end() && row->second.back().end == INT64_MAX ? &row->second.back() : nullptr;
  }

  [[nodiscard]] bool has_expired(const ModelState& state) const {
    if (!retention.ttl) return false;
    const auto from =
        retention.ttl_column.empty() ? std::max(state.written.value_or(0), ttl_since) : state.seen;
    return from && *from + retention.ttl->count() <= now;
  }

  [[nodiscard]] bool clashes(std::int64_t id, ModelState state) const {
    state.written = now;
    return state.code && !has_expired(state) && std::ranges::any_of(rows, [&](const auto& row) {
             return row.first != id && current(row.first) != nullptr &&
                    current(row.first)->code == state.code;
           });
  }

  /// No state erases the row.
  void write(std::int64_t id, std::optional<ModelState> state) {
    if (current(id) != nullptr) rows[id].back().end = now;
    if (state) {
      state->written = retention.is_timed() ? std::optional(now) : std::nullopt;
      rows[id].push_back(*state);
    }
    drop_hidden();
  }

  void erase_between(std::int64_t first, std::int64_t end) {
    rows.erase(rows.lower_bound(first), rows.lower_bound(end));
  }

  void set_retention(const Retention& next) {
    if (!retention.is_timed()) timed_since = now;
    if (!retention.ttl || retention.ttl_column != next.ttl_column) ttl_since = now;
    retention = next;
    drop_hidden();
  }

  void drop_hidden() {
    std::erase_if(rows, [&](const auto& row) {
      return has_expired(row.second.back()) ||
             (current(row.first) == nullptr && !retention.keep_deleted);
    });
    for (auto& [id, states] : rows) {
      while (states.size() > retention.versions) states.erase(states.begin());
    }
  }

  Retention retention{};
  std::int64_t now = 0;
  std::int64_t timed_since = 0;
  std::int64_t ttl_since = 0;
  /// Oldest state first.
  std::map<std::int64_t, std::vector<ModelState>> rows{};
};

}  // namespace regiondb::test
