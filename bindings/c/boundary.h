#pragma once

// What keeps exceptions and null pointers from crossing the C API.

#include <exception>
#include <new>
#include <string>
#include <utility>

#include "regiondb/c.h"
#include "regiondb/result.h"

namespace regiondb::c {

/// Keeps the message for `regiondb_error_message`.
regiondb_status report(ErrorCode code, const char* message) noexcept;

[[noreturn]] inline void fail(ErrorCode code, std::string message) {
  throw Exception({code, std::move(message)});
}

template <typename Work>
regiondb_status guarded(const Work& work) noexcept {
  try {
    work();
    return REGIONDB_OK;
  } catch (const Exception& exception) {
    return report(exception.error().code, exception.what());
  } catch (const std::bad_alloc&) {
    return report(ErrorCode::limit_exceeded, "out of memory");
  } catch (const std::exception& exception) {
    return report(ErrorCode::io, exception.what());
  }
}

template <typename T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr) fail(ErrorCode::invalid_argument, std::string(what) + " is NULL");
  return pointer;
}

/// Where a function puts what it gives.
template <typename T>
T& result(T* pointer) {
  return *required(pointer, "the pointer for the result");
}

}  // namespace regiondb::c
