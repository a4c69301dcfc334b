#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cli/files/values/calendar.h"
#include "cli/files/values/numeral.h"

// `1,234` and `03/04/2025` can each be read in two ways. A flag settles that; without one, the
// values around them that can be read in only one way do, if they all agree. Nothing is guessed.

namespace regiondb::cli {

/// What the flags say, and the separator of the fields.
struct Conventions {
  std::optional<DecimalMark> decimal_mark{};
  std::optional<DateOrder> date_order{};
  std::optional<int> years_from{};
  char delimiter = ',';
};

/// A text under each convention that the flags leave open.
struct NumberReadings {
  NumberReadings(std::string_view text, const Conventions& conventions);
  std::optional<Numeral> point;
  std::optional<Numeral> comma;
  bool ambiguous = false;
};

struct DateReadings {
  DateReadings(std::string_view text, const Conventions& conventions);
  std::optional<Moment> day_first;
  std::optional<Moment> month_first;
  bool ambiguous = false;
  /// Of the failed reading that got furthest.
  MomentFault fault = MomentFault::day;
};

/// What the unambiguous values of a column show.
struct Evidence {
  bool point = false;
  bool comma = false;
  /// Of separators between thousands.
  bool grouping = false;
  bool day_first = false;
  bool month_first = false;

  void observe(const NumberReadings& readings);
  void observe(const DateReadings& readings);

  /// The right one of an ambiguous text's readings, or null if this does not settle it.
  [[nodiscard]] const Numeral* choose(const NumberReadings& readings) const;
  [[nodiscard]] const Moment* choose(const DateReadings& readings) const;
};

/// Gives each column that shows nothing what all the others show.
void share_evidence(std::span<Evidence> columns);

}  // namespace regiondb::cli
