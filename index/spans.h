#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/codec/key_codec.h"
#include "regiondb/scan.h"

namespace regiondb::index {

/// Encoded keys from `begin` up to, and without, `end`, before any prefix is put in front.
/// An empty `end` is no bound.
struct Span {
  std::string begin{};
  std::string end{};
  /// All its keys share this many leading parts with `begin`.
  std::size_t equal_parts = 0;

  /// The keys whose first `parts` parts are `head`.
  static Span starting_with(std::string_view head, std::size_t parts);
};

/// The keys in any of `ranges`, or all keys if there are none: ascending, and apart from each
/// other. Fails on a range with too many parts, or with a value that cannot be compared with its
/// part.
std::vector<Span> spans_of(std::span<const Range> ranges, std::span<const engine::KeyPart> parts);

/// The same keys, ascending and apart from each other.
std::vector<Span> united(std::vector<Span> spans);
/// The parts of `spans` that lie inside `bounds`.
std::vector<Span> clipped(std::span<const Span> spans, const Span& bounds);

bool any_contains(std::span<const Span> spans, std::string_view key);

/// These leading values encoded, unless one of them is no value of its part, as 2.5 is no INTEGER.
std::optional<std::string> encode_exactly(std::span<const Value> values,
                                          std::span<const engine::KeyPart> parts);

}  // namespace regiondb::index
