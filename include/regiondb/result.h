#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace regiondb {

/// Later releases may add codes at the end.
enum class ErrorCode : std::uint8_t {
  invalid_argument,
  syntax,
  type_mismatch,
  out_of_range,  ///< Overflow, division by zero, or a value that does not fit its column.
  not_found,
  already_exists,
  constraint,  ///< A repeated key or unique value, or a NULL where none may be.
  precondition_failed,
  limit_exceeded,
  unsupported,
  refused,  ///< Not allowed here: by an observer, for a tenant, on a follower, in this state.
  cancelled,
  in_use,
  io,
  corruption,
  conflict,         ///< A transaction could not commit, and may if it is run again.
  unknown_outcome,  ///< A cluster gave no answer to a commit, which is applied whole or not at all.
};

/// The enumerator's own spelling, such as "not_found".
std::string_view to_string(ErrorCode code);

struct Error {
  ErrorCode code = ErrorCode::invalid_argument;
  /// Names the cause, and the table, index, region or file concerned.
  std::string message{};
  /// The place in a statement, counted in characters from 1; 0 where there is none.
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  /// The message, followed by the place if there is one.
  [[nodiscard]] std::string to_string() const;
};

/// Thrown only where a Result cannot be returned: by `Result::value`, by `Value::as`, by a Row's
/// subscript, by arithmetic on Decimal, and by a range-`for` whose read fails.
class Exception : public std::runtime_error {
 public:
  explicit Exception(Error error)
      : std::runtime_error(error.to_string()), error_(std::move(error)) {}
  [[nodiscard]] const Error& error() const noexcept { return error_; }

 private:
  Error error_;
};

/// A value, or the error that prevented it.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : outcome_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : outcome_(std::in_place_index<1>, std::move(error)) {}

  [[nodiscard]] bool ok() const noexcept { return outcome_.index() == 0; }
  /// Requires `!ok()`.
  [[nodiscard]] const Error& error() const { return std::get<1>(outcome_); }

  /// Throws Exception unless `ok()`. A temporary gives its value away, so that
  /// `for (auto& row : table.scan().value())` is safe.
  T value() && { return std::move(value()); }
  T& value() & { return ok() ? std::get<0>(outcome_) : throw Exception(error()); }
  [[nodiscard]] const T& value() const& {
    return ok() ? std::get<0>(outcome_) : throw Exception(error());
  }

 private:
  std::variant<T, Error> outcome_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  [[nodiscard]] bool ok() const noexcept { return !error_; }
  [[nodiscard]] const Error& error() const { return error_.value(); }
  void value() const {
    if (error_) throw Exception(*error_);
  }

 private:
  std::optional<Error> error_;
};

}  // namespace regiondb
