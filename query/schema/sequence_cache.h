#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "regiondb/store.h"

namespace regiondb::query {

/// The values that one session has reserved of each sequence. A reservation is a synced write of
/// its own, outside any transaction, so no value is given twice and none causes a conflict.
class SequenceCache {
 public:
  explicit SequenceCache(Store store) : store_(std::move(store)) {}
  SequenceCache(const SequenceCache&) = delete;
  SequenceCache& operator=(const SequenceCache&) = delete;
  /// Gives back what is unused, unless another session has reserved since.
  ~SequenceCache();

  // `sequence` is a row of the registry.

  /// Takes `count` values in a run, and returns the first.
  std::int64_t take(const Row& sequence, std::uint32_t count);
  /// The last that was taken.
  [[nodiscard]] std::optional<std::int64_t> current(const Row& sequence) const;

 private:
  struct Reserved {
    /// Tells the sequence from a dropped one of the same name.
    Value id{};
    Int128 next = 0;
    Int128 left = 0;
    /// What the reservation left as the sequence's next value.
    Value beyond{};
    std::optional<std::int64_t> current{};
  };

  void give_back() const;
  /// Moves the row's next value on, by at least `count` steps.
  static void reserve(Row& sequence, std::uint32_t count, Reserved& reserved);

  Store store_;
  /// The registry's, from the first reservation on.
  std::optional<Table> table_;
  /// By the registry's key.
  std::map<std::string, Reserved> reserved_;
};

}  // namespace regiondb::query
