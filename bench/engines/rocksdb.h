#pragma once

#include <rocksdb/db.h>

#include <vector>

#include "bench/engines/engine.h"

namespace regiondb::bench {

/// RocksDB alone, with regiondb's settings, and keys like regiondb's. It takes no locks, so it
/// serves one client at a time.
class Rocksdb final : public Engine {
 public:
  enum class Entries : std::uint8_t {
    /// The limit: rows are taken to be new, so nothing is read, and one batch has everything.
    handed,
    /// As HBase applications do: read the old rows, write the new ones, then the entries.
    kept,
  };

  Rocksdb(const Setup& setup, Entries entries);

  std::unique_ptr<Client> connect() override;
  void load() override;
  void settle() override;
  /// The plain way to split, with writers locked out: deletes each entry and puts it under a new
  /// prefix, in batches. Returns how many it moved.
  std::uint64_t move_entries(std::int64_t boundary);

 private:
  class Connection;

  Entries entries_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<std::unique_ptr<rocksdb::ColumnFamilyHandle>> families_;
  rocksdb::ColumnFamilyHandle* rows_;
  rocksdb::ColumnFamilyHandle* index_;
};

}  // namespace regiondb::bench
