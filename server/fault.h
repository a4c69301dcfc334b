#pragma once

#include <fmt/format.h>

#include <exception>
#include <functional>
#include <string_view>
#include <utility>

#include "regiondb/result.h"

namespace regiondb::server {

/// A kind of failure that only the protocol knows.
struct Cause {
  std::string_view sqlstate;
  ErrorCode code;
  bool ends_connection = false;
};

namespace cause {
inline constexpr Cause broken_protocol{"08P01", ErrorCode::invalid_argument, true};
inline constexpr Cause long_message{"54000", ErrorCode::limit_exceeded, true};
inline constexpr Cause wrong_user{"28000", ErrorCode::refused, true};
inline constexpr Cause wrong_password{"28P01", ErrorCode::refused, true};
inline constexpr Cause too_many_connections{"53300", ErrorCode::limit_exceeded, true};
inline constexpr Cause idle{"25P03", ErrorCode::cancelled, true};
inline constexpr Cause shutdown{"57P01", ErrorCode::cancelled, true};
inline constexpr Cause wrong_count{"08P01", ErrorCode::invalid_argument};
inline constexpr Cause bad_text{"22P02", ErrorCode::type_mismatch};
inline constexpr Cause bad_binary{"22P03", ErrorCode::type_mismatch};
inline constexpr Cause no_statement{"26000", ErrorCode::not_found};
inline constexpr Cause no_portal{"34000", ErrorCode::not_found};
inline constexpr Cause statement_exists{"42P05", ErrorCode::already_exists};
inline constexpr Cause portal_exists{"42P03", ErrorCode::already_exists};
inline constexpr Cause not_allowed{"42501", ErrorCode::refused};
}  // namespace cause

/// An error as a client is told it.
class Fault : public Exception {
 public:
  Fault(const Cause& cause, std::string message)
      : Exception({cause.code, std::move(message)}),
        sqlstate(cause.sqlstate),
        ends_connection(cause.ends_connection) {}
  explicit Fault(const Error& error);
  static Fault of(const std::exception& exception);

  std::string_view sqlstate;
  bool ends_connection = false;
};

template <typename... Values>
[[noreturn]] void refuse(const Cause& cause, fmt::format_string<Values...> format,
                         Values&&... values) {
  throw Fault(cause, fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
[[noreturn]] void refuse(ErrorCode code, fmt::format_string<Values...> format, Values&&... values) {
  throw Fault({code, fmt::format(format, std::forward<Values>(values)...)});
}

/// For work on another text than the one that the client has just sent.
void without_place(const std::function<void()>& work);

}  // namespace regiondb::server
