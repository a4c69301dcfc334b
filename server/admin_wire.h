#pragma once

// How the regiondb program talks to Admin. A request is the statement `REGIONDB name` with one
// binary parameter, its packed arguments. Each row of the answer is one binary value that holds
// whole items: an Item, and what it announces. Structs are packed field by field, so both ends must
// be of one release, which the request `hello` checks.

#include <boost/pfr/core.hpp>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "regiondb/feed.h"
#include "regiondb/schema.h"

namespace regiondb::server::wire {

inline constexpr std::string_view request_prefix = "REGIONDB ";
/// Longer arguments are sent ahead in parts of this size, as requests `part`.
inline constexpr std::size_t part_bytes = std::size_t{1} << 20;
/// Enough for the longest statement, and for the longest row of a CSV file.
inline constexpr std::size_t max_argument_bytes = std::size_t{128} << 20;

enum class Item : std::uint8_t {
  value,
  progress,  ///< A double.
  failure,   ///< An Error, whole: PostgreSQL's own message could not hold all text.
};

template <typename T, template <typename...> typename Template>
inline constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Parts>
inline constexpr bool is_a<Template<Parts...>, Template> = true;

class Packer {
 public:
  template <typename... Values>
  explicit Packer(const Values&... values) {
    (put(values), ...);
  }
  [[nodiscard]] std::string bytes() && { return std::move(bytes_); }

 private:
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      put_number(static_cast<std::uint64_t>(value));
    } else if constexpr (is_a<T, std::chrono::duration>) {
      put(value.count());
    } else if constexpr (is_a<T, std::chrono::time_point>) {
      put(value.time_since_epoch());
    } else if constexpr (is_a<T, std::optional>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (is_a<T, Result>) {
      put(value.ok());
      if (!value.ok()) return put(value.error());
      if constexpr (!std::is_same_v<T, Result<void>>) put(value.value());
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }

  void put(std::monostate /*null*/) {}
  void put(double number) { put(std::bit_cast<std::uint64_t>(number)); }
  void put(Int128 number) {
    put(static_cast<std::uint64_t>(number >> 64));
    put(static_cast<std::uint64_t>(number));
  }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  void put(const Value& value) {
    put(value.variant().index());
    std::visit([this](const auto& held) { this->put(held); }, value.variant());
  }
  void put(const Expression& expression) { put(expression.to_sql()); }
  void put(const KeyColumn& part) {
    put(part.name);
    put(part.direction);
  }
  void put(const IndexKey& part) {
    put(part.expression);
    put(part.direction);
  }
  void put(const Check& check) {
    put(check.condition);
    put(check.name);
  }
  /// Neighbouring rows share their columns.
  void put(const Row& row) {
    const bool is_new = std::exchange(columns_, row.columns().data()) != row.columns().data();
    put(is_new);
    if (is_new) put(row.columns());
    for (const Value& value : row.values()) put(value);
    put(row.time());
    put(row.dynamic_columns());
  }

  /// Seven bits a byte, the lowest first.
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }

  std::string bytes_;
  const Column* columns_ = nullptr;
};

template <typename... Values>
std::string pack(const Values&... values) {
  return Packer(values...).bytes();
}

/// Throws Exception for bytes that Packer did not write.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes = {}) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  template <typename T>
  T take() {
    return take(std::type_identity<T>());
  }

 private:
  template <typename T>
  using As = std::type_identity<T>;

  template <typename T>
  T take(As<T> /*type*/) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(take_number());
    } else if constexpr (is_a<T, std::chrono::duration>) {
      return T(take<typename T::rep>());
    } else if constexpr (is_a<T, std::chrono::time_point>) {
      return T(take<typename T::duration>());
    } else if constexpr (is_a<T, std::optional>) {
      return take<bool>() ? T(take<typename T::value_type>()) : T();
    } else if constexpr (is_a<T, std::vector>) {
      T elements;
      for (std::size_t left = take_size(); left > 0; --left) {
        elements.push_back(take<typename T::value_type>());
      }
      return elements;
    } else {
      T value{};
      boost::pfr::for_each_field(
          value, [this]<typename Field>(Field& field) { field = this->take<Field>(); });
      return value;
    }
  }

  template <typename T>
  Result<T> take(As<Result<T>> /*type*/) {
    if (!take<bool>()) return take<Error>();
    if constexpr (std::is_void_v<T>) {
      return {};
    } else {
      return take<T>();
    }
  }

  static std::monostate take(As<std::monostate> /*type*/) { return {}; }
  double take(As<double> /*type*/) { return std::bit_cast<double>(take_number()); }
  Int128 take(As<Int128> /*type*/) {
    const Int128 high = take<std::int64_t>();
    return high << 64 | take_number();
  }
  std::string take(As<std::string> /*type*/) {
    const std::size_t size = take_size();
    std::string text(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return text;
  }
  Value take(As<Value> /*type*/) {
    Value value;
    take_alternative(take_number(), value.variant());
    return value;
  }
  Expression take(As<Expression> /*type*/) { return parse_expression(take<std::string>()).value(); }
  KeyColumn take(As<KeyColumn> /*type*/) { return {take<std::string>(), take<Direction>()}; }
  IndexKey take(As<IndexKey> /*type*/) { return {take<Expression>(), take<Direction>()}; }
  Check take(As<Check> /*type*/) { return {take<Expression>(), take<std::string>()}; }
  Row take(As<Row> /*type*/) {
    if (take<bool>()) columns_ = std::make_shared<std::vector<Column>>(take<std::vector<Column>>());
    Row row(columns_);
    for (Value& value : row.values()) value = take<Value>();
    row.set_time(take<std::optional<Timestamp>>());
    row.dynamic_columns() = take<std::vector<DynamicColumn>>();
    return row;
  }

  template <std::size_t index = 0>
  void take_alternative(std::uint64_t wanted, Value::Variant& variant) {
    if constexpr (index == std::variant_size_v<Value::Variant>) {
      refuse();
    } else if (index == wanted) {
      variant.emplace<index>(take<std::variant_alternative_t<index, Value::Variant>>());
    } else {
      take_alternative<index + 1>(wanted, variant);
    }
  }

  std::uint64_t take_number() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    refuse();
  }

  /// Whatever is counted takes a byte or more.
  std::size_t take_size() {
    const std::uint64_t size = take_number();
    if (size > rest_.size()) refuse();
    return size;
  }

  [[noreturn]] static void refuse() {
    throw Exception({ErrorCode::invalid_argument,
                     "a message between the regiondb program and the server is malformed"});
  }

  std::string_view rest_;
  std::shared_ptr<const std::vector<Column>> columns_;
};

}  // namespace regiondb::server::wire
