#include "regiondb/result.h"

#include <fmt/format.h>

namespace regiondb {

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return "invalid_argument";
    case ErrorCode::syntax:
      return "syntax";
    case ErrorCode::type_mismatch:
      return "type_mismatch";
    case ErrorCode::out_of_range:
      return "out_of_range";
    case ErrorCode::not_found:
      return "not_found";
    case ErrorCode::already_exists:
      return "already_exists";
    case ErrorCode::constraint:
      return "constraint";
    case ErrorCode::precondition_failed:
      return "precondition_failed";
    case ErrorCode::limit_exceeded:
      return "limit_exceeded";
    case ErrorCode::unsupported:
      return "unsupported";
    case ErrorCode::refused:
      return "refused";
    case ErrorCode::cancelled:
      return "cancelled";
    case ErrorCode::in_use:
      return "in_use";
    case ErrorCode::io:
      return "io";
    case ErrorCode::corruption:
      return "corruption";
    case ErrorCode::conflict:
      return "conflict";
    case ErrorCode::unknown_outcome:
      return "unknown_outcome";
  }
  return "unknown";
}

std::string Error::to_string() const {
  return line == 0 ? message : fmt::format("{} (line {}, column {})", message, line, column);
}

}  // namespace regiondb
