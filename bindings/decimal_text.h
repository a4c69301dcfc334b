#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::bindings {

/// A DECIMAL with as many places as its text has, such as "1.50" or "15E-1". It rounds past 38.
inline Value parse_decimal(std::string_view text) {
  constexpr std::uint8_t most_digits = 38;
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  std::int32_t exponent = 0;
  if (digits.size() < text.size()) {
    std::string_view power = text.substr(digits.size() + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    std::from_chars(power.data(), power.data() + power.size(), exponent);
  }
  const std::size_t point = digits.find('.');
  const std::int64_t places = point == std::string_view::npos ? 0 : digits.size() - point - 1;
  const auto scale = std::clamp<std::int64_t>(places - exponent, 0, most_digits);
  return Value::parse(text, Type::decimal(most_digits, static_cast<std::uint8_t>(scale))).value();
}

}  // namespace regiondb::bindings
