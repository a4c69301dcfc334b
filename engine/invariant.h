#pragma once

#include <cstdio>
#include <cstdlib>

namespace regiondb::engine {

/// Set by the CMake option of that name, which the sanitizers' presets turn on.
#ifdef REGIONDB_CHECKS
inline constexpr bool checks_invariants = true;
#else
inline constexpr bool checks_invariants = false;
#endif

/// For what only a bug of ours can break. Other builds do not call `holds`.
template <typename Test>
void assert_that(const char* invariant, const Test& holds) {
  if (!checks_invariants || holds()) return;
  std::fprintf(stderr, "regiondb has broken an invariant: %s\n", invariant);
  std::abort();
}

}  // namespace regiondb::engine
