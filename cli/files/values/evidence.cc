#include "cli/files/values/evidence.h"

#include <algorithm>

namespace regiondb::cli {

NumberReadings::NumberReadings(std::string_view text, const Conventions& conventions) {
  if (conventions.decimal_mark != DecimalMark::comma)
    point = read_numeral(text, DecimalMark::point);
  if (conventions.decimal_mark != DecimalMark::point)
    comma = read_numeral(text, DecimalMark::comma);
  ambiguous = point && comma && point->whole != comma->whole;
}

DateReadings::DateReadings(std::string_view text, const Conventions& conventions) {
  const auto read = [&](DateOrder order) -> std::optional<Moment> {
    if (conventions.date_order.value_or(order) != order) return std::nullopt;
    const auto reading = read_moment(text, order, conventions.years_from);
    if (const Moment* const moment = std::get_if<Moment>(&reading)) return *moment;
    fault = std::max(fault, std::get<MomentFault>(reading));
    return std::nullopt;
  };
  day_first = read(DateOrder::day_first);
  month_first = read(DateOrder::month_first);
  ambiguous = day_first && month_first && day_first != month_first;
}

void Evidence::observe(const NumberReadings& readings) {
  if (readings.point.has_value() == readings.comma.has_value()) return;
  (readings.point ? point : comma) = true;
  grouping = grouping || (readings.point ? readings.point : readings.comma)->grouped;
}

void Evidence::observe(const DateReadings& readings) {
  if (readings.day_first.has_value() == readings.month_first.has_value()) return;
  (readings.day_first ? day_first : month_first) = true;
}

const Numeral* Evidence::choose(const NumberReadings& readings) const {
  if (point && comma) return nullptr;
  // With no sign of a decimal comma anywhere, 1.234 is what it is in SQL.
  const Numeral& chosen = comma ? *readings.comma : *readings.point;
  // Beside 10.5, a 1,234 is as likely a slip of the finger as a thousand.
  return chosen.grouped && !grouping ? nullptr : &chosen;
}

const Moment* Evidence::choose(const DateReadings& readings) const {
  if (day_first == month_first) return nullptr;
  return day_first ? &*readings.day_first : &*readings.month_first;
}

void share_evidence(std::span<Evidence> columns) {
  const auto any = [&](bool Evidence::* sign) { return std::ranges::any_of(columns, sign); };
  const Evidence all{any(&Evidence::point), any(&Evidence::comma), any(&Evidence::grouping),
                     any(&Evidence::day_first), any(&Evidence::month_first)};
  for (Evidence& column : columns) {
    if (!column.point && !column.comma) {
      column.point = all.point;
      column.comma = all.comma;
      column.grouping = all.grouping;
    }
    if (!column.day_first && !column.month_first) {
      column.day_first = all.day_first;
      column.month_first = all.month_first;
    }
  }
}

}  // namespace regiondb::cli
