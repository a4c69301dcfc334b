#pragma once

#include <cstdint>

#include "region/read/lanes.h"

namespace regiondb::region {

struct KeyEstimate {
  std::uint64_t keys = 0;
  std::uint64_t seeks = 0;
  bool exact = true;
  /// The keys that were read, and their mean size with their values.
  std::uint64_t counted = 0;
  std::uint64_t mean_bytes = 0;
};

/// Counts up to `most_counted` keys in a sample of the lanes, and asks RocksDB about the
/// rest. Counting comes first because RocksDB's figures for a small range can be off many times
/// over.
KeyEstimate estimate_keys(const Storage& storage, Storage::Read read, const Lanes& lanes,
                          std::uint64_t most_counted = 1000);

}  // namespace regiondb::region
