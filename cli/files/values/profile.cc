#include "cli/files/values/profile.h"

#include <algorithm>
#include <chrono>

#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

constexpr std::uint8_t decimal_digits = 38;
/// A longer whole number is only near its double, even if the digits that are printed agree.
constexpr std::size_t whole_double_digits = 16;

bool is_bigint(const Numeral& numeral) {
  if (numeral.exponent || !numeral.fraction.empty()) return false;
  const std::string_view largest = numeral.negative ? "9223372036854775808" : "9223372036854775807";
  return std::pair(numeral.whole.size(), std::string_view(numeral.whole)) <=
         std::pair(largest.size(), largest);
}

bool is_negative_zero(const Numeral& numeral) {
  return numeral.negative && numeral.whole == "0" &&
         numeral.fraction.find_first_not_of('0') == std::string::npos;
}

bool is_surely_time(const std::optional<Moment>& moment) {
  // An offset can take it out of the calendar.
  constexpr Date first = std::chrono::year(1) / 1 / 1;
  constexpr Date end = std::chrono::year(10000) / 1 / 1;
  return moment && !moment->may_be_code && moment->time >= first && moment->time < end;
}

}  // namespace

void NumberProfile::add(const std::optional<Numeral>& numeral) {
  if (!numeral || numeral->may_be_code) {
    fits_bigint_ = fits_double_ = fits_decimal_ = false;
    return;
  }
  fits_bigint_ = fits_bigint_ && is_bigint(*numeral);
  fits_double_ = fits_double_ && numeral->survives_as_double();
  if (numeral->exponent || is_negative_zero(*numeral)) return add_special();

  max_whole_digits_ = std::max(max_whole_digits_, numeral->whole.size());
  const std::string& fraction = numeral->fraction;
  if (fraction.empty()) return;
  min_scale_ = std::min(min_scale_, fraction.size());
  max_scale_ = std::max(max_scale_, fraction.size());
  if (fraction.back() == '0') (fraction.size() == 1 ? point_zero_ : padded_) = true;
}

void NumberProfile::add_certain(std::optional<Numeral> numeral) {
  if (numeral) numeral->may_be_code = false;
  add(numeral);
  are_certain_ = true;
  // That is how programs print any whole double.
  point_zero_ = false;
}

std::optional<Type> NumberProfile::type() const {
  const std::optional<Type> exact = type_if(padded_);
  return exact || !are_certain_ ? exact : type_if(false);
}

std::optional<Type> NumberProfile::type_if(bool keeps_padding) const {
  if (fits_bigint_) return Type::bigint();
  // Only a fixed scale keeps the zero of 1.10. Beside 1.1 it may be a version, and so is text.
  const bool as_double = fits_double_ && !keeps_padding;
  const bool as_decimal = fits_decimal_ && max_whole_digits_ + max_scale_ <= decimal_digits &&
                          (!keeps_padding || min_scale_ == max_scale_);
  const bool decimal_is_closer = max_scale_ == 0 || (max_scale_ == 1 && point_zero_) ||
                                 max_whole_digits_ > whole_double_digits;
  if (as_decimal && (decimal_is_closer || !as_double)) {
    return Type::decimal(decimal_digits, static_cast<std::uint8_t>(max_scale_));
  }
  // Whole numbers too long for a DECIMAL are names, whatever zeros they end in.
  if (as_double && (!fits_decimal_ || has_fractions())) return Type::float64();
  return std::nullopt;
}

void ColumnProfile::add(std::string_view text, Form form, std::uint64_t line) {
  const bool is_bare = form == Form::unknown;
  if ((text.empty() && is_bare) || !may_be_typed()) return;
  boolean_ = boolean_ && (is_bare ? fold_case(text) == "true" || fold_case(text) == "false"
                                  : form == Form::boolean);
  only_digits_ = only_digits_ && text.find_first_not_of("-0123456789") == std::string_view::npos;
  // JSON has only strings for dates and for NaN. No other string is anything but text.
  if (!is_bare &&
      (form != Form::string || text.find_first_not_of("0123456789") == std::string_view::npos))
    day_first_ = month_first_ = false;
  if (day_first_ || month_first_) add_as_date(text, line);
  const bool special = text == "NaN" || text == "Infinity" || text == "-Infinity";
  if (special) {
    point_.add_special();
    comma_.add_special();
  } else if (!is_bare) {
    point_.add_certain(form == Form::number ? read_numeral(text, DecimalMark::point)
                                            : std::nullopt);
    comma_.add(std::nullopt);
  } else if (point_.type() || comma_.type()) {
    add_as_number(text, line);
  }
  if ((has_values_ || like_dates_) && !may_be_typed()) spoiler_ = {line, std::string(text)};
  has_values_ = has_values_ || !special;
}

void ColumnProfile::add_as_number(std::string_view text, std::uint64_t line) {
  const NumberReadings readings(text, conventions_);
  point_.add(readings.point);
  comma_.add(readings.comma);
  evidence_.observe(readings);
  if (readings.ambiguous && !first_ambiguous_) first_ambiguous_ = {line, std::string(text)};
}

void ColumnProfile::add_as_date(std::string_view text, std::uint64_t line) {
  const DateReadings readings(text, conventions_);
  like_dates_ = readings.day_first || readings.month_first || readings.fault != MomentFault::day;
  day_first_ = day_first_ && is_surely_time(readings.day_first);
  month_first_ = month_first_ && is_surely_time(readings.month_first);
  if (!day_first_ && !month_first_) return;
  timed_ = timed_ || (day_first_ ? readings.day_first : readings.month_first)->timed;
  evidence_.observe(readings);
  if (readings.ambiguous && !first_ambiguous_) first_ambiguous_ = {line, std::string(text)};
}

bool ColumnProfile::may_be_typed() const {
  return boolean_ || day_first_ || month_first_ || point_.type() || comma_.type();
}

std::optional<Type> ColumnProfile::number_type(const Evidence& shared) const {
  if (point_.type()) return shared.comma && comma_.type() ? comma_.type() : point_.type();
  // 10.200.100.254 may be an address, and "1,2" between commas a list.
  const bool convincing =
      comma_.has_fractions() && (conventions_.delimiter != ',' || evidence_.grouping);
  return convincing || conventions_.decimal_mark ? comma_.type() : std::nullopt;
}

Evidence ColumnProfile::evidence() const {
  return type({}).kind == Type::Kind::varchar ? Evidence() : evidence_;
}

Type ColumnProfile::type(const Evidence& shared) const {
  if (!has_values_) return Type::varchar();
  if (boolean_) return Type::boolean();
  if (const std::optional<Type> number = number_type(shared)) return *number;
  if (day_first_ || month_first_) return timed_ ? Type::timestamp() : Type::date();
  return Type::varchar();
}

}  // namespace regiondb::cli
