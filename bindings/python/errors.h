#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "regiondb/result.h"

namespace regiondb::python {

/// Use of what is closed, or is another process's. Python sees an InterfaceError.
struct Unusable : std::logic_error {
  using std::logic_error::logic_error;
};

[[noreturn]] inline void fail(ErrorCode code, std::string message) {
  throw Exception({code, std::move(message)});
}

}  // namespace regiondb::python
