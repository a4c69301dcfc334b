#include "engine/value/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/failure.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

constexpr auto powers_of_ten = [] {
  std::array<Int128, max_decimal_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

bool take_minus_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_ascii_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

}  // namespace

Int128 power_of_ten(int exponent) {
  if (exponent > max_decimal_digits) {
    fail(ErrorCode::out_of_range, "a DECIMAL has at most 38 digits, not {}", exponent);
  }
  return powers_of_ten[exponent];
}

double to_double(const Value& number) {
  if (number.is<double>()) return number.as<double>();
  if (number.is<std::int64_t>()) return static_cast<double>(number.as<std::int64_t>());
  const Decimal decimal = number.as<Decimal>();
  // Both of these are exact as doubles, so their quotient is rounded only once.
  if (fits_digits(decimal.unscaled, 15) && decimal.scale <= 18) {
    return static_cast<double>(static_cast<std::int64_t>(decimal.unscaled)) /
           static_cast<double>(static_cast<std::int64_t>(powers_of_ten[decimal.scale]));
  }
  const std::string text = fmt::format("{}e-{}", decimal.unscaled, decimal.scale);
  double nearest = 0;
  std::from_chars(text.data(), text.data() + text.size(), nearest);
  return nearest;
}

std::optional<Int128> shift_digits(Int128 number, int places) {
  if (number == 0 || places < -max_decimal_digits) return 0;
  if (places >= 0) {
    if (places > max_decimal_digits || !fits_digits(number, max_decimal_digits - places)) {
      return std::nullopt;
    }
    return number * powers_of_ten[places];
  }
  const Int128 unit = powers_of_ten[-places];
  return number / unit + number % unit / (unit / 2);
}

Decimal toward_scale(Decimal number, std::uint8_t scale) {
  for (; number.scale > scale && number.unscaled % 10 == 0; --number.scale) number.unscaled /= 10;
  for (; number.scale < scale && fits_digits(number.unscaled, max_decimal_digits - 1);
       ++number.scale) {
    number.unscaled *= 10;
  }
  return number;
}

Decimal nearest_at_scale(Decimal number, std::uint8_t scale) {
  const Int128 most = powers_of_ten[max_decimal_digits] - 1;
  return {shift_digits(number.unscaled, scale - number.scale)
              .value_or(number.unscaled < 0 ? -most : most),
          scale};
}

std::strong_ordering compare_decimals(Decimal a, Decimal b) {
  if (a.scale == b.scale) return a.unscaled <=> b.unscaled;
  if (a.scale > b.scale) return 0 <=> compare_decimals(b, a);
  const auto aligned = shift_digits(a.unscaled, b.scale - a.scale);
  return aligned ? *aligned <=> b.unscaled : a.unscaled <=> 0;
}

std::string format_decimal(Decimal number) {
  const bool negative = number.unscaled < 0;
  const auto bits = static_cast<UInt128>(number.unscaled);
  std::string text =
      fmt::format("{}{:0{}}", negative ? "-" : "", negative ? -bits : bits, number.scale + 1);
  if (number.scale > 0) text.insert(text.size() - number.scale, 1, '.');
  return text;
}

std::optional<Numeral> Numeral::read(std::string_view text) {
  Numeral numeral;
  numeral.negative_ = take_minus_sign(text);
  numeral.whole_ = take_digits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    numeral.fraction_ = take_digits(text);
  }
  numeral.point_ = std::ssize(numeral.whole_);
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negative = take_minus_sign(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    constexpr std::int64_t beyond_any_text = std::int64_t{1} << 48;
    std::int64_t exponent = 0;
    for (const char digit : digits) {
      exponent = std::min(exponent * 10 + (digit - '0'), beyond_any_text);
    }
    numeral.point_ += negative ? -exponent : exponent;
  }
  if (!text.empty() || numeral.digit_count() == 0) return std::nullopt;
  return numeral;
}

int Numeral::digit(std::int64_t position) const {
  if (position < 0 || position >= digit_count()) return 0;
  const std::int64_t in_fraction = position - std::ssize(whole_);
  return (in_fraction < 0 ? whole_[position] : fraction_[in_fraction]) - '0';
}

bool Numeral::is_whole() const {
  for (std::int64_t i = std::max<std::int64_t>(point_, 0); i < digit_count(); ++i) {
    if (digit(i) != 0) return false;
  }
  return true;
}

std::optional<Int128> Numeral::scaled(int scale) const {
  const std::int64_t kept = point_ + scale;
  Int128 number = 0;
  for (std::int64_t i = 0; i < kept && (number != 0 || i < digit_count()); ++i) {
    if (number >= powers_of_ten[max_decimal_digits - 1]) return std::nullopt;
    number = number * 10 + digit(i);
  }
  if (digit(kept) >= 5) ++number;
  if (!fits_digits(number)) return std::nullopt;
  return negative_ ? -number : number;
}

std::optional<Int128> scale_double(double number, int scale) {
  std::array<char, 32> text{};
  const char* const end =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::scientific)
          .ptr;
  const auto numeral = Numeral::read({text.data(), end});
  return numeral ? numeral->scaled(scale) : std::nullopt;
}

}  // namespace regiondb::engine
