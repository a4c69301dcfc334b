#include "server/numeric.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace regiondb::server {
namespace {

constexpr std::uint16_t numeric_negative = 0x4000;
constexpr int places_in_group = 4;

Result<Value> parse_at_scale(std::string_view text, std::int64_t scale) {
  constexpr std::uint8_t most = 38;
  if (scale > most) return Error{ErrorCode::out_of_range, "a DECIMAL has at most 38 places"};
  return Value::parse(
      text, Type::decimal(most, static_cast<std::uint8_t>(std::max<std::int64_t>(scale, 0))));
}

}  // namespace

Result<Value> parse_numeric(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const std::size_t point = digits.find('.');
  const auto places = point == std::string_view::npos ? 0 : std::ssize(digits.substr(point + 1));
  std::string_view power = text.substr(std::min(digits.size() + 1, text.size()));
  if (power.starts_with('+')) power.remove_prefix(1);
  std::int32_t exponent = 0;
  std::from_chars(power.data(), power.data() + power.size(), exponent);
  return parse_at_scale(text, places - exponent);
}

std::string encode_numeric(Decimal number) {
  const int fraction_groups = (number.scale + places_in_group - 1) / places_in_group;
  // From the least significant. The first may be short of places.
  std::vector<std::int16_t> groups;
  int padding = 1;
  for (int i = number.scale; i < fraction_groups * places_in_group; ++i) padding *= 10;
  for (Int128 rest = number.unscaled < 0 ? -number.unscaled : number.unscaled; rest != 0;
       padding = 1) {
    const int base = 10'000 / padding;
    groups.push_back(static_cast<std::int16_t>(rest % base * padding));
    rest /= base;
  }
  const auto weight = groups.empty() ? 0 : std::ssize(groups) - fraction_groups - 1;
  std::ranges::reverse(groups);
  while (!groups.empty() && groups.back() == 0) groups.pop_back();
  Response out{};
  out.int16(groups.size()).int16(weight).int16(number.unscaled < 0 ? numeric_negative : 0);
  out.int16(number.scale);
  for (const std::int16_t group : groups) out.int16(group);
  return out.body;
}

Value read_numeric(WireReader& reader) {
  const int count = reader.number<std::uint16_t>();
  const int weight = reader.number<std::int16_t>();
  const auto sign = reader.number<std::uint16_t>();
  const auto scale = reader.number<std::uint16_t>();
  if (sign != 0 && sign != numeric_negative)
    refuse(ErrorCode::out_of_range, "a DECIMAL cannot be NaN or infinite");
  std::string text = sign == 0 ? "0" : "-0";
  for (int i = 0; i < count; ++i) {
    const auto group = reader.number<std::uint16_t>();
    if (group > 9999) refuse(cause::bad_binary, "a numeric has the digit {}", group);
    text += fmt::format("{:04}", group);
  }
  return parse_at_scale(fmt::format("{}e{}", text, (weight + 1 - count) * places_in_group), scale)
      .value();
}

}  // namespace regiondb::server
