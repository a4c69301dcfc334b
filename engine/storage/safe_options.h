#pragma once

#include <rocksdb/options.h>

namespace regiondb::engine {

/// Fails on settings that could lose or corrupt data.
void refuse_unsafe(const rocksdb::Options& options);

}  // namespace regiondb::engine
