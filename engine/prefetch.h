#pragma once

#include <cstddef>
#include <string_view>

namespace regiondb::engine {

/// Asks for these bytes to be brought into the processor's caches. GCC would drop a call of this,
/// as one that has no effect.
[[gnu::always_inline]] inline void prefetch_bytes(std::string_view bytes) {
  constexpr std::size_t line_bytes = 64;
  for (std::size_t offset = 0; offset < bytes.size(); offset += line_bytes)
    __builtin_prefetch(&bytes[offset]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

}  // namespace regiondb::engine
