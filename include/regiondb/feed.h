#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/result.h"
#include "regiondb/row.h"
#include "regiondb/schema.h"

// A store has one feed. It holds the changes of its tables that have `change_feed`, batch by batch,
// in the order of their commits. Later releases may add fields at the end of each struct.

namespace regiondb {

namespace region {
struct Handles;
}  // namespace region

/// The internal table that holds SQL's sequences. It has a feed, so that a promoted follower
/// repeats no value.
inline constexpr std::string_view sequence_table = "regiondb:sequences";

/// The moment just after a batch.
struct FeedPosition {
  /// Shared by a store, its backups and its followers. A copy that is promoted, or that makes a
  /// change of its own to a table with a feed, takes a new one.
  std::uint64_t history = 0;
  /// The number of batches so far. It runs on into a new history.
  std::uint64_t sequence = 0;

  /// Such as "5f0c3a9e1b7d2468-42".
  [[nodiscard]] std::string to_string() const;
  static Result<FeedPosition> parse(std::string_view text);
  bool operator==(const FeedPosition&) const = default;
};

struct RowChange {
  std::string table{};
  Key key{};
  /// Whole rows, with the columns of that time. A new row has no `before`, a deleted one no
  /// `after`.
  std::optional<Row> before{};
  std::optional<Row> after{};
};

/// Indexes, regions and their sizes are each store's own affair, and not in the feed.
struct TableChange {
  /// Stores record these numbers.
  enum class Kind : std::uint8_t {
    create_table,
    drop_table,
    add_column,
    drop_column,
    start_feed,
    stop_feed,
    set_retention,
    truncate,
    rename_table,
    rename_column,
  };

  Kind kind = Kind::create_table;
  /// As the change left it, or as it was when dropped.
  TableSpec table{};
  /// The one that was added, dropped or renamed. Of several it is the first, and `table` shows the
  /// others.
  std::string column{};
  /// For `start_feed`: the table already had rows, and they are not in the feed.
  bool had_rows = false;
  /// For `truncate`: the rows from `start` up to, and without, `end` are gone. Both are as in a
  /// RegionInfo.
  Key start{};
  Key end{};
  /// What a renamed table or column was called.
  std::string old_name{};
};

/// What one commit changed: either rows, each once and in no useful order, or a table.
struct ChangeBatch {
  FeedPosition position{};
  std::vector<RowChange> rows{};
  std::optional<TableChange> table{};
  /// When it was written, if it changes a Retention or rows that record their time.
  std::optional<Timestamp> time{};
};

/// Reads the feed, in order and without gaps. It returns only batches that would survive a power
/// cut, and syncs the log where that is needed. It keeps the store open. One thread at a time may
/// use it.
class FeedCursor {
 public:
  FeedCursor(FeedCursor&& other) noexcept;
  FeedCursor& operator=(FeedCursor&& other) noexcept;
  ~FeedCursor();

  /// The next batch, valid until the next call. Null if none comes within `wait`, or before a stop
  /// is requested; a later call may find more. Fails as `Store::changes` does if the batch has been
  /// trimmed meanwhile, or the store has begun a new history.
  Result<const ChangeBatch*> next(std::chrono::milliseconds wait = {},
                                  const std::stop_token& stop = {});
  /// That of the last batch returned, or else where the cursor started.
  [[nodiscard]] FeedPosition position() const;

 private:
  friend region::Handles;
  struct State;
  explicit FeedCursor(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace regiondb
