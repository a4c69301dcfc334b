#pragma once

// Exact numbers. A function that returns an optional returns none if its result would need more
// than 38 digits. All rounding is half away from zero.

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

__extension__ using UInt128 = unsigned __int128;

inline constexpr std::uint8_t max_decimal_digits = 38;

/// Fails with `out_of_range` past 38.
Int128 power_of_ten(int exponent);
inline bool fits_digits(Int128 number, int digits = max_decimal_digits) {
  const Int128 limit = power_of_ten(digits);
  return number < limit && number > -limit;
}

inline bool holds_number(const Value& value) {
  return value.is<std::int64_t>() || value.is<double>() || value.is<Decimal>();
}
/// Of an integer or a decimal.
inline Decimal to_decimal(const Value& number) {
  return number.is<Decimal>() ? number.as<Decimal>() : Decimal{number.as<std::int64_t>(), 0};
}
/// The nearest double to any number.
double to_double(const Value& number);

/// `number * 10^places`, rounded if `places` is negative.
std::optional<Int128> shift_digits(Int128 number, int places);
/// The same number at `scale`, or else at the nearest scale that holds it.
Decimal toward_scale(Decimal number, std::uint8_t scale);
/// The nearest number of 38 digits at `scale`, however far off that is. It keeps the order.
Decimal nearest_at_scale(Decimal number, std::uint8_t scale);
std::strong_ordering compare_decimals(Decimal a, Decimal b);
std::string format_decimal(Decimal number);

/// A number as written, of any length: `-12.50e3`. It refers to its text.
class Numeral {
 public:
  /// Empty unless all of `text` is a numeral.
  static std::optional<Numeral> read(std::string_view text);

  [[nodiscard]] bool is_whole() const;
  /// Times `10^scale`, rounded.
  [[nodiscard]] std::optional<Int128> scaled(int scale) const;

 private:
  [[nodiscard]] std::int64_t digit_count() const {
    return std::ssize(whole_) + std::ssize(fraction_);
  }
  /// Counted from the first one written; zero outside those written.
  [[nodiscard]] int digit(std::int64_t position) const;

  bool negative_ = false;
  std::string_view whole_;
  std::string_view fraction_;
  /// How many digits stand before the point, once the exponent has moved it.
  std::int64_t point_ = 0;
};

/// The double's shortest form times `10^scale`, rounded. Empty too if it is not finite.
std::optional<Int128> scale_double(double number, int scale);

}  // namespace regiondb::engine
