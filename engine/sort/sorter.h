#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/sort/scratch.h"
#include "engine/sort/spool.h"

namespace regiondb::engine {

/// Sorts any number of records by key bytes within `memory_bytes`; equal keys stay in the order
/// added. A full buffer is sorted and spilled on a second thread while the next one fills. A small
/// sort takes little memory, and no thread or file. One thread at a time may use it.
class Sorter {
 public:
  Sorter(Scratch& scratch, std::size_t memory_bytes);
  Sorter(Sorter&& other) noexcept;
  Sorter& operator=(Sorter&& other) noexcept;
  ~Sorter();

  /// Only before the first `next`.
  void add(std::string_view key, std::string_view value);
  /// Valid until the next call; empty at the end.
  std::optional<Record> next();
  /// The records added.
  [[nodiscard]] std::uint64_t size() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace regiondb::engine
