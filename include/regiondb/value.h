#pragma once

#include <chrono>
#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "regiondb/result.h"

namespace regiondb {

/// A column's type. Stores record these numbers.
struct Type {
  enum class Kind : std::uint8_t {
    null = 0,  ///< Only of an expression that is always NULL; no column has it.
    boolean = 1,
    integer = 2,  ///< 32 bits.
    bigint = 3,
    float64 = 4,  ///< SQL's DOUBLE.
    decimal = 5,
    date = 6,
    timestamp = 7,
    varchar = 8,
    varbinary = 9,
  };

  Kind kind = Kind::null;
  /// The most characters of a VARCHAR, or bytes of a VARBINARY; 0 for no limit.
  std::uint32_t length = 0;
  /// A DECIMAL's digits in all (1 to 38), and those of them after the point.
  std::uint8_t precision = 0;
  std::uint8_t scale = 0;

  static constexpr Type boolean() { return {Kind::boolean}; }
  static constexpr Type integer() { return {Kind::integer}; }
  static constexpr Type bigint() { return {Kind::bigint}; }
  static constexpr Type float64() { return {Kind::float64}; }
  static constexpr Type decimal(std::uint8_t precision, std::uint8_t scale) {
    return {Kind::decimal, 0, precision, scale};
  }
  static constexpr Type date() { return {Kind::date}; }
  static constexpr Type timestamp() { return {Kind::timestamp}; }
  static constexpr Type varchar(std::uint32_t length = 0) { return {Kind::varchar, length}; }
  static constexpr Type varbinary(std::uint32_t length = 0) { return {Kind::varbinary, length}; }

  /// As SQL spells it, such as "DECIMAL(8,3)".
  [[nodiscard]] std::string to_sql() const;
  bool operator==(const Type&) const = default;
};

__extension__ using Int128 = __int128;

/// The number `unscaled / 10^scale`, of at most 38 digits.
struct Decimal {
  Int128 unscaled = 0;
  std::uint8_t scale = 0;

  /// The same digits and the same scale, so 1.0 is not 1.00.
  bool operator==(const Decimal&) const = default;

  // These are templates so that a program's own operators on Decimal go before them.

  /// By value, as in SQL: `std::is_eq(a <=> b)` holds of 1.0 and 1.00.
  template <typename = void>
  std::weak_ordering operator<=>(const Decimal& other) const {
    return compare(other);
  }
  /// SQL's results. Overflow and division by zero throw Exception, with `out_of_range`.
  template <typename = void>
  Decimal operator+(const Decimal& other) const {
    return plus(other);
  }
  template <typename = void>
  Decimal operator-(const Decimal& other) const {
    return minus(other);
  }
  template <typename = void>
  Decimal operator*(const Decimal& other) const {
    return times(other);
  }
  template <typename = void>
  Decimal operator/(const Decimal& other) const {
    return divided_by(other);
  }
  template <typename = void>
  Decimal operator-() const {
    return Decimal().minus(*this);
  }

 private:
  [[nodiscard]] std::weak_ordering compare(Decimal other) const;
  [[nodiscard]] Decimal plus(Decimal other) const;
  [[nodiscard]] Decimal minus(Decimal other) const;
  [[nodiscard]] Decimal times(Decimal other) const;
  [[nodiscard]] Decimal divided_by(Decimal other) const;
};

/// A VARBINARY value.
struct Bytes {
  std::string data{};
  bool operator==(const Bytes&) const = default;
};

/// Both are in UTC, and within the years 1 to 9999.
using Date = std::chrono::sys_days;
using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

/// NULL, or one value of any type. Text is UTF-8. INTEGER and BIGINT are both `std::int64_t`.
/// Like a std::string, it may be read by many threads or changed by one.
class Value {
 public:
  using Variant = std::variant<std::monostate, bool, std::int64_t, double, Decimal, Date, Timestamp,
                               std::string, Bytes>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::same_as<bool> Bool>
  Value(Bool truth) : variant_(truth) {}
  /// An unsigned number too large for BIGINT becomes a Decimal, and so keeps its value.
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool> && !std::same_as<Integer, char>)
  Value(Integer number)
      : variant_(std::in_range<std::int64_t>(number) ? Variant(static_cast<std::int64_t>(number))
                                                     : Variant(Decimal{number, 0})) {}
  Value(double number) : variant_(number) {}
  Value(Decimal number) : variant_(number) {}
  Value(Date day) : variant_(day) {}
  Value(Timestamp time) : variant_(time) {}
  Value(std::string text) : variant_(std::move(text)) {}
  Value(std::string_view text) : variant_(std::string(text)) {}
  /// A null pointer is NULL.
  Value(const char* text) : variant_(text == nullptr ? Variant() : Variant(std::string(text))) {}
  Value(Bytes bytes) : variant_(std::move(bytes)) {}

  /// Reads what `to_string` writes, as SQL's CAST from text does. Fails if it does not fit `type`.
  static Result<Value> parse(std::string_view text, Type type);

  [[nodiscard]] bool is_null() const { return variant_.index() == 0; }
  template <typename T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(variant_);
  }
  /// Throws Exception unless `is<T>()`.
  template <typename T>
  [[nodiscard]] const T& as() const {
    if (!is<T>()) throw_other_type();
    return *std::get_if<T>(&variant_);
  }
  [[nodiscard]] const Variant& variant() const { return variant_; }
  Variant& variant() { return variant_; }

  /// Plain text: `NULL`, `true`, `1.50`, `NaN`, `-Infinity`, `2024-02-29`,
  /// `2024-02-29T08:00:00.001Z`, text as it is, bytes in hex. A double takes its shortest exact
  /// form.
  [[nodiscard]] std::string to_string() const;
  /// A SQL expression that gives this value, such as `'it''s'` or `DATE '2024-02-29'`.
  [[nodiscard]] std::string to_sql() const;

  /// The same type and the same contents. Unlike in SQL, NULL equals NULL, and 1 is not 1.0.
  bool operator==(const Value&) const = default;
  /// Writes `to_string()`.
  friend std::ostream& operator<<(std::ostream& out, const Value& value);

 private:
  [[noreturn]] void throw_other_type() const;
  Variant variant_;
};

/// The parts of a primary key or an index key, or where a contract says so, its leading parts.
using Key = std::vector<Value>;

}  // namespace regiondb
