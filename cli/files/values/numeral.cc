#include "cli/files/values/numeral.h"

#include <array>
#include <charconv>
#include <limits>

#include "cli/files/values/scanner.h"

namespace regiondb::cli {
namespace {

/// Accountants write -5 as `(5)` or `5-`.
bool take_debit_marks(std::string_view& text) {
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (!bracketed && !text.ends_with('-')) return false;
  text.remove_prefix(bracketed ? 1 : 0);
  text.remove_suffix(1);
  return true;
}

bool take_whole_part(Scanner& scanner, DecimalMark mark, Numeral& numeral) {
  numeral.whole = scanner.take_digits();
  if (numeral.whole.empty() || numeral.whole.size() > 3 || numeral.whole[0] == '0') return true;
  const std::string_view other_mark = mark == DecimalMark::point ? "," : ".";
  for (const std::string_view separator : std::initializer_list<std::string_view>{
           other_mark, " ", "\u00a0", "\u202f", "'", "\u2019"}) {
    while (scanner.take(separator)) {
      const std::string_view group = scanner.take_digits();
      if (group.size() != 3) return false;
      numeral.whole += group;
      numeral.grouped = true;
      numeral.may_be_code = numeral.may_be_code || separator == " ";
    }
    if (numeral.grouped) break;
  }
  return true;
}

bool take_exponent(Scanner& scanner, Numeral& numeral) {
  if (scanner.take_one_of("eE") == 0) return true;
  const char sign = scanner.take_one_of("+-");
  const std::string_view digits = scanner.take_digits();
  if (digits.empty() || digits.size() > 3 || numeral.grouped) return false;
  numeral.exponent = std::stoi(std::string(digits)) * (sign == '-' ? -1 : 1);
  const bool scientific = !numeral.fraction.empty() || (sign != 0 && numeral.whole.size() == 1);
  numeral.may_be_code = numeral.may_be_code || !scientific;
  return true;
}

std::string significant_digits(const Numeral& numeral) {
  std::string digits = numeral.whole + numeral.fraction;
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

std::optional<Numeral> read_numeral(std::string_view text, DecimalMark mark) {
  const bool debit = take_debit_marks(text);
  Scanner scanner(text);
  Numeral numeral;
  numeral.negative = debit || scanner.take("-") || scanner.take("\u2212");
  const bool plus = !numeral.negative && scanner.take("+");
  if (!take_whole_part(scanner, mark, numeral)) return std::nullopt;
  const bool marked = scanner.take(mark == DecimalMark::point ? "." : ",");
  if (marked) numeral.fraction = scanner.take_digits();
  if (numeral.whole.empty() && numeral.fraction.empty()) return std::nullopt;

  // Spaces between digits make a code, such as a telephone number, unless a fraction follows.
  numeral.may_be_code = (marked ? numeral.fraction.empty() : numeral.may_be_code) || plus ||
                        debit || numeral.whole.empty() ||
                        (numeral.whole.size() > 1 && numeral.whole[0] == '0');
  if (!take_exponent(scanner, numeral) || !scanner.done()) return std::nullopt;
  return numeral;
}

std::string Numeral::plain() const {
  std::string digits = whole + fraction;
  auto point = std::ssize(whole) + exponent.value_or(0);
  if (point < 1) {
    digits.insert(0, 1 - point, '0');
    point = 1;
  }
  if (point < std::ssize(digits)) {
    digits.insert(point, ".");
  } else {
    digits.resize(point, '0');
  }
  return negative ? "-" + digits : digits;
}

std::optional<double> Numeral::to_double() const {
  const std::string text = plain();
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
    return std::nullopt;
  }
  return number;
}

bool Numeral::survives_as_double() const {
  if (!exponent && whole.size() + fraction.size() <= std::numeric_limits<double>::digits10)
    return true;
  const std::optional<double> number = to_double();
  if (!number) return false;
  std::array<char, 32> text{};
  char* const start = text.data();
  char* const end =
      std::to_chars(start, start + text.size(), *number, std::chars_format::scientific).ptr;
  return significant_digits(read_numeral({start, end}, DecimalMark::point).value()) ==
         significant_digits(*this);
}

}  // namespace regiondb::cli
