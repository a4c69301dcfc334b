#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace regiondb::cli {

enum class DecimalMark : char { point = '.', comma = ',' };

/// A number as someone wrote it.
struct Numeral {
  bool negative = false;
  /// The digits before and after the decimal mark.
  std::string whole{};
  std::string fraction{};
  std::optional<int> exponent{};
  /// It has a separator between thousands.
  bool grouped = false;
  /// Its spelling may be data of its own, as in `007`, `+47`, `.22`, `(1)`, `1e5` or `555 010`.
  bool may_be_code = false;

  /// As `-1234.5`, with no exponent.
  [[nodiscard]] std::string plain() const;
  /// Empty if it is out of range.
  [[nodiscard]] std::optional<double> to_double() const;
  /// The shortest form of the nearest double is this same number.
  [[nodiscard]] bool survives_as_double() const;
};

/// Thousands may be separated by the other mark, by spaces or by apostrophes.
std::optional<Numeral> read_numeral(std::string_view text, DecimalMark mark);

}  // namespace regiondb::cli
