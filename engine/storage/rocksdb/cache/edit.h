#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// RocksDB's count of writes. A read at a sequence sees the writes up to it.
using Sequence = std::uint64_t;

/// A put, or without a value an erasure.
struct KeyEdit {
  Family family;
  std::string_view key;
  std::optional<std::string_view> value{};
};

}  // namespace regiondb::engine
