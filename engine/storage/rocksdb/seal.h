#pragma once

// RocksDB takes a MANIFEST that ends inside a record for one that a crash cut short, and a missing
// log for an empty one. It then opens an older state, and deletes the newer files. One flipped bit
// in a record's length is enough.
//
// So a store that is closed gets a file named SEAL, with its MANIFEST's name and checksum. Every
// open starts a new MANIFEST, which makes the seal void without anybody having to remove it.

#include <filesystem>

namespace rocksdb {
class Env;
}

namespace regiondb::engine {

/// Nothing may be writing to the store. The seal is not synced: one that is torn is void.
void seal(const std::filesystem::path& store, rocksdb::Env& env);

/// Fails with `corruption` unless the store matches its seal, or has none and has a log.
void check_seal(const std::filesystem::path& store, rocksdb::Env& env);

}  // namespace regiondb::engine
