#pragma once

// Tells which regions may hold entries of one local index in a range of keys.
//
// Keys sampled from the index cut its key space into blocks of a few hundred entries. For each
// entry a block holds a *mark* of four bytes: about where in the block its key lies, and its
// *cell*. The cells are the table's regions as they were when the filter was made, so splits and
// merges leave it true.

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/mutex.h"
#include "index/filter_memory.h"
#include "index/spans.h"

namespace regiondb::index {

/// Any thread may use it. Marks only come in, so one that is stale still never misses an entry.
class RangeFilter {
 public:
  /// The keys of an index, in any order, of which it keeps a few.
  class Sample {
   public:
    void add(std::string_view key);

   private:
    friend RangeFilter;
    std::vector<std::string> keys_;
    std::string least_;
    std::string greatest_;
    std::uint64_t entries_ = 0;
  };

  /// About what one for so many entries takes.
  static std::uint64_t bytes_for(std::uint64_t entries);
  /// It has no marks yet. Null if `memory` has no room.
  static std::shared_ptr<RangeFilter> make(FilterMemory& memory, Sample sample,
                                           std::vector<std::string> cell_starts);

  /// The places at which the cells start. The first is empty.
  [[nodiscard]] const std::vector<std::string>& cell_starts() const { return cell_starts_; }
  [[nodiscard]] std::size_t cell_of(std::string_view place) const;
  void add(std::string_view key, std::size_t cell);
  [[nodiscard]] bool may_contain(std::string_view key, std::size_t cell) const;
  /// Ascending. Empty if the span holds so many entries that any cell may have some.
  [[nodiscard]] std::optional<std::vector<std::size_t>> cells_in(const Span& span) const;
  /// A key inside the span with about `entries` before it, or if `reverse` from it on.
  [[nodiscard]] std::optional<std::string> cut(const Span& span, std::size_t entries,
                                               bool reverse) const;

  /// An entry has been written or erased.
  void note_change() { changes_.fetch_add(1, std::memory_order_relaxed); }
  /// So many have that its blocks no longer fit the index.
  [[nodiscard]] bool is_stale() const;

 private:
  /// A code above a cell. Codes ascend with their keys, and several keys may have one.
  using Mark = std::uint32_t;

  struct Block {
    /// Its least key. It ends at the next block's.
    std::string fence{};
    /// A code comes from the eight bytes that follow those which all its keys share.
    std::size_t shared_bytes = 0;
    std::uint64_t shift = 0;
    std::uint64_t base = 0;
    /// It had no room for a mark, so it has none, and any cell may have any of its keys.
    bool is_overfull = false;
    /// Ascending.
    std::vector<Mark> marks{};

    [[nodiscard]] std::uint64_t code_of(std::string_view key) const;
    [[nodiscard]] std::string least_key_with(std::uint64_t code) const;
  };

  RangeFilter(std::vector<std::string> fences, std::vector<std::string> cell_starts,
              std::uint64_t entries);

  [[nodiscard]] std::size_t block_of(std::string_view key) const;
  engine::Mutex& mutex_of(std::size_t block) const { return mutexes_[block % mutexes_.size()]; }
  /// Calls `visit(block, marks)` for the marks of `span`, block by block, while it returns true.
  /// False if it did not, or if a block was overfull.
  template <typename Visit>
  bool visit_marks(const Span& span, bool reverse, const Visit& visit) const;

  const std::vector<std::string> cell_starts_;
  const std::uint64_t cell_bits_;
  const std::uint64_t entries_;
  std::vector<Block> blocks_;
  mutable std::array<engine::Mutex, 64> mutexes_;
  std::shared_ptr<const void> reservation_;
  /// How many more marks the reservation has room for.
  std::atomic<std::int64_t> room_;
  std::atomic<std::uint64_t> changes_;
};

}  // namespace regiondb::index
