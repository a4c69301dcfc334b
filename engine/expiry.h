#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include "regiondb/schema.h"

namespace regiondb::engine {

inline constexpr Timestamp never = Timestamp::max();

/// When a table's Retention last changed in the ways that matter to the rows that it then had.
struct Epochs {
  /// The time of a row that records none. Empty if the table has never been timed.
  std::optional<Timestamp> timed{};
  /// When the TTL began to count from what it counts from now.
  Timestamp ttl{};
  /// An id taken at that moment: the indexes that were there have smaller ones.
  std::uint64_t ttl_id = 0;
  /// When it last changed in any way.
  Timestamp changed{};
};

/// When a table's rows expire. A row is gone from its *deadline* on.
class Expiry {
 public:
  Expiry() = default;
  /// Fails on a Retention that the table cannot have.
  Expiry(const TableSpec& table, const Epochs& epochs);

  [[nodiscard]] bool is_on() const { return ttl_.has_value(); }
  [[nodiscard]] std::chrono::seconds ttl() const { return ttl_.value(); }
  /// The position of the column that it counts from, if it is on and counts from one.
  [[nodiscard]] std::optional<std::size_t> column() const { return column_; }

  /// What a row's entries must know of its time: nothing, unless that decides its deadline.
  [[nodiscard]] std::optional<Timestamp> time_to_carry(std::optional<Timestamp> written) const {
    return ttl_ && !column_ && written > since_ ? written : std::nullopt;
  }

  /// `row` needs only that column. Either may be `never`.
  [[nodiscard]] Timestamp start_of(std::span<const Value> row,
                                   std::optional<Timestamp> written) const;
  [[nodiscard]] Timestamp deadline_of(std::span<const Value> row,
                                      std::optional<Timestamp> written) const {
    const Timestamp start = start_of(row, written);
    return start == never ? never : start + ttl();
  }

 private:
  std::optional<std::chrono::seconds> ttl_;
  std::optional<std::size_t> column_;
  Timestamp since_;
};

}  // namespace regiondb::engine
