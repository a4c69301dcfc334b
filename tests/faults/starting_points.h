#pragma once

#include "tests/faults/driver/faulty_disk.h"
#include "tests/faults/driver/workload.h"

namespace regiondb::test {

inline constexpr Progress filled_progress = {20, 20, 20};
inline constexpr Promise filled_promise = {filled_progress, filled_progress};

/// A closed store with the workload's tables, in which each writer has been round its rows once.
inline const DiskImage& filled_store() {
  static const DiskImage image = [] {
    FaultyDisk disk;
    {
      const Store store = disk.open(small_budgets()).value();
      create_tables(store);
      for (int writer = 0; writer < writer_count; ++writer) {
        for (int number = 1; number <= filled_progress.at(writer); ++number) {
          write_batch(store, writer, number, false).value();
        }
      }
      store.compact().value();
    }
    return disk.image(Crash::kill);
  }();
  return image;
}

}  // namespace regiondb::test
