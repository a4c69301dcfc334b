#pragma once

#include <memory>
#include <span>

#include "regiondb/options.h"
#include "regiondb/reports.h"
#include "regiondb/result.h"
#include "regiondb/value.h"

namespace regiondb {

namespace region {
struct Handles;
}  // namespace region

/// Upserts any number of rows, in any order, within `sort_bytes` of memory. Nothing is stored
/// before `finish`. One thread at a time may use it.
class Loader {
 public:
  Loader(Loader&& other) noexcept;
  Loader& operator=(Loader&& other) noexcept;
  ~Loader();

  /// Takes one value for each of the loader's columns; a later row with the same key wins. A row
  /// that does not fit the table is refused, and the load can go on without it.
  Result<void> add(std::span<const Value> values);

  /// Stores the rows, durably; call it once. An empty table with no feed or observer takes them in
  /// one atomic step, as sorted files. Any other takes them in batches, so that a failure may leave
  /// some whole rows stored.
  Result<LoadReport> finish(const JobOptions& options = {});

 private:
  friend region::Handles;
  struct State;
  explicit Loader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace regiondb
