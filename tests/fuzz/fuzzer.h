#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "engine/failure.h"
#include "regiondb/value.h"

namespace regiondb::fuzz {

/// Each fuzzer defines this. An exception that leaves it is a finding.
void run(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "this does not hold: %s\n", property);
  std::abort();
}

/// Whether `decode` took its input. The only way to refuse it is an error with this code.
template <typename Decode>
bool accepted(ErrorCode refusal, Decode decode) {
  const Result<void> outcome = engine::guarded(decode);
  if (!outcome.ok() && outcome.error().code != refusal) outcome.value();
  return outcome.ok();
}

inline constexpr std::array column_types = {
    Type::boolean(),       Type::integer(), Type::bigint(),    Type::float64(), Type::decimal(6, 2),
    Type::decimal(38, 10), Type::date(),    Type::timestamp(), Type::varchar(), Type::varbinary()};

}  // namespace regiondb::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  regiondb::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
