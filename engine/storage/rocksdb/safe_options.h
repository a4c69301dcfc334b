#pragma once

#include <rocksdb/options.h>

#include <cstdint>
#include <string>

namespace regiondb::engine {

/// The latest format of table files that every supported RocksDB reads.
inline constexpr std::uint32_t table_format_version = 5;

/// Fails on settings that could lose or corrupt data, or that RocksDB 7.8 could not read.
void refuse_unsafe(const rocksdb::Options& options);

/// Fails if an option string names an option that is not in RocksDB 7.8, nor known to be safe.
void refuse_unknown(const std::string& settings);

}  // namespace regiondb::engine
