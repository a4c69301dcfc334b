#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

#include "regiondb/result.h"

// A command fails by throwing, as `Result::value` does. `main` reports it and sets the exit status.

namespace regiondb::cli {

/// The command line is wrong.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The store's server has gone away, so nothing more can be done.
struct Disconnected : Exception {
  using Exception::Exception;
};

/// The program ends quietly by this signal, once the store is closed and all is cleaned up.
struct Signalled {
  int signal = 0;
};

template <typename... Values>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Values...> format, Values&&... values) {
  throw Exception({code, fmt::format(format, std::forward<Values>(values)...)});
}

template <typename... Values>
[[noreturn]] void fail_usage(fmt::format_string<Values...> format, Values&&... values) {
  throw UsageError(fmt::format(format, std::forward<Values>(values)...));
}

/// After a failed system call: `fail_system("read", path)`.
[[noreturn]] inline void fail_system(std::string_view action, std::string_view object) {
  fail(ErrorCode::io, "cannot {} {}: {}", action, object, std::generic_category().message(errno));
}

}  // namespace regiondb::cli
