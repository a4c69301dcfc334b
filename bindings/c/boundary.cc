#include "bindings/c/boundary.h"

namespace regiondb::c {
namespace {

thread_local std::string kept_message;
thread_local const char* last_message = "";

constexpr regiondb_status status_of(ErrorCode code) {
  return static_cast<regiondb_status>(-1 - static_cast<int>(code));
}
static_assert(status_of(ErrorCode::invalid_argument) == REGIONDB_INVALID_ARGUMENT);
static_assert(status_of(ErrorCode::conflict) == REGIONDB_CONFLICT);
static_assert(status_of(ErrorCode::unknown_outcome) == REGIONDB_UNKNOWN_OUTCOME);

}  // namespace

regiondb_status report(ErrorCode code, const char* message) noexcept {
  try {
    last_message = kept_message.assign(message).c_str();
  } catch (const std::bad_alloc&) {
    last_message = "out of memory";
  }
  return status_of(code);
}

}  // namespace regiondb::c

const char* regiondb_error_message() { return regiondb::c::last_message; }
