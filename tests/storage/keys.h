#pragma once

#include <fmt/format.h>

#include <string>

#include "engine/storage/iterator.h"
#include "engine/storage/rocksdb/rocks_storage.h"
#include "engine/storage/sorted_run.h"

namespace regiondb::test {

using engine::Family;
using engine::RocksStorage;
using engine::Storage;

inline std::string numbered_key(int number) { return fmt::format("{:08}", number); }

/// Writes the rows from `first` up to `end`. Each one's value is its key.
inline void put_keys(Storage& storage, int first, int end) {
  Storage::Batch batch(storage);
  for (int number = first; number < end; ++number) {
    batch.put(Family::rows, numbered_key(number), numbered_key(number));
  }
  storage.write(batch, /*sync=*/false);
}

/// The same, as one table file.
inline void ingest_keys(RocksStorage& storage, int first, int end) {
  engine::SortedRun run(storage, Family::rows);
  for (int number = first; number < end; ++number) {
    run.add(numbered_key(number), numbered_key(number));
  }
  storage.ingest({&run, 1});
}

inline bool has_key(const Storage& storage, int number) {
  std::string value;
  return storage.get(Family::rows, numbered_key(number), {}, value) &&
         value == numbered_key(number);
}

inline int count_keys(const Storage& storage) {
  const Storage::Snapshot snapshot = storage.snapshot();
  int count = 0;
  for (engine::Iterator keys(storage, {snapshot.get()}, {Family::rows}); keys.valid();
       keys.step()) {
    ++count;
  }
  return count;
}

}  // namespace regiondb::test
