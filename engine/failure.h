#pragma once

// Inside the library an error travels as an Exception. Each public function turns it back into a
// Result with `guarded`, and code that calls the public API passes errors on with `value()`.

#include <fmt/format.h>

#include <new>
#include <system_error>
#include <type_traits>
#include <utility>

#include "regiondb/result.h"

namespace regiondb::engine {

template <typename... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  throw Exception({code, fmt::format(format, std::forward<Arguments>(arguments)...)});
}

template <typename Work>
Result<std::invoke_result_t<Work>> guarded(Work&& work) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      std::forward<Work>(work)();
      return {};
    } else {
      return std::forward<Work>(work)();
    }
  } catch (const Exception& exception) {
    return exception.error();
  } catch (const std::bad_alloc&) {
    return Error{ErrorCode::limit_exceeded, "out of memory"};
  } catch (const std::system_error& failure) {
    // Such as a thread that cannot be started.
    return Error{ErrorCode::io, failure.what()};
  }
}

}  // namespace regiondb::engine
