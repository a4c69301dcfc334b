#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/codec/bytes.h"
#include "engine/storage/rocksdb/cache/edit.h"
#include "engine/storage/rocksdb/cache/key_run.h"

namespace regiondb::engine {

/// All the keys from `begin` up to `end`.
struct KnownRange {
  std::string begin;
  std::string end;
  Sequence since = 0;
  KeyRun keys{};
  /// A put cuts an empty range in two, where it would drop another. It can do so this often.
  int cuts_left = 16;
};

/// Ranges that do not overlap, in order. They lie in pages, beside the heads of their ends,
/// so a search waits for memory about twice, where a tree's would at most of its levels.
class RangeList {
 public:
  using Known = std::shared_ptr<const KnownRange>;
  struct Slot {
    KeyHead head;
    Known range;
    /// Readers set it through a std::atomic_ref.
    mutable bool was_used;
  };

  /// The first that ends after `key`, and the one before that. Null if there is none. Both last
  /// until the next change.
  [[nodiscard]] const Slot* first_after(std::string_view key) const;
  [[nodiscard]] const Slot* last_by(std::string_view key) const;
  [[nodiscard]] bool empty() const { return pages_.empty(); }

  void insert(Known range, bool was_used = true);
  /// It must be there.
  void erase(const KnownRange& range);

 private:
  struct Page {
    /// That of its last slot.
    KeyHead head;
    /// Never empty.
    std::vector<Slot> slots;
  };
  struct Position {
    std::size_t page = 0;
    std::size_t slot = 0;
  };

  /// Of `first_after`, or else past the last page.
  [[nodiscard]] Position position_after(std::string_view key) const;

  std::vector<Page> pages_;
};

}  // namespace regiondb::engine
