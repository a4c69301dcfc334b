#pragma once

// Most of a write's time would go in cache misses within a write buffer's skip list. So keys wait
// beside the list until it is read, and then go in sorted, each from where the last one went. That
// is several times as quick, and for a buffer that nobody reads it is left to the thread that
// flushes it.

#include <rocksdb/memtablerep.h>

#include <cstddef>
#include <memory>
#include <string_view>

namespace regiondb::engine {

/// The limit bounds the wait of whoever has to link the keys, at about a millisecond for each two
/// thousand. It keeps the name of RocksDB's own, so that other programs can load a store's options.
std::shared_ptr<rocksdb::MemTableRepFactory> lazy_skip_lists(std::size_t most_waiting_keys);

/// While it lives, the thread must get no other key. RocksDB names the key to a list only in a type
/// of its own, and a list that knows it need not link the keys that wait, unless it is among them.
class SoughtKey {
 public:
  explicit SoughtKey(std::string_view key);
  SoughtKey(const SoughtKey&) = delete;
  SoughtKey& operator=(const SoughtKey&) = delete;
  ~SoughtKey();

 private:
  rocksdb::Slice key_;
};

}  // namespace regiondb::engine
