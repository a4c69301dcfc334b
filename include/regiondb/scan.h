#pragma once

#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/expression.h"
#include "regiondb/result.h"
#include "regiondb/row.h"
#include "regiondb/value.h"

namespace regiondb {

namespace region {
struct Handles;
struct SnapshotHandle;
}  // namespace region

/// The whole store at one moment: rows, entries, schemas and regions. No later write, split, merge
/// or drop changes what it shows. It holds old data on disk until its last copy is gone.
/// Any thread may use it.
class Snapshot {
 private:
  friend region::Handles;
  explicit Snapshot(std::shared_ptr<const region::SnapshotHandle> handle)
      : handle_(std::move(handle)) {}
  std::shared_ptr<const region::SnapshotHandle> handle_;
};

struct Bound {
  Value value{};
  bool inclusive = true;
};

/// The keys that begin with `prefix`, and whose next part lies between `min` and `max`. Those are
/// by value, whatever the part's direction. NULL is the smallest value and equals itself, so
/// `{.min = Bound{nullptr, false}}` leaves it out.
struct Range {
  Key prefix{};
  std::optional<Bound> min{};
  std::optional<Bound> max{};

  static Range equal(Key leading_parts) { return {std::move(leading_parts)}; }
  /// The first part lies between these two, or is one of them.
  static Range between(Value min, Value max) {
    return {{}, Bound{std::move(min)}, Bound{std::move(max)}};
  }
};

enum class Order : std::uint8_t {
  forward,  ///< As the key is declared. Rows equal in an index come in primary-key order.
  reverse,
  any,  ///< Saves merging regions or salt buckets, but gives no `Cursor::position`.
};

struct ReadOptions {
  /// The default is the latest state.
  std::optional<Snapshot> snapshot{};
  /// The columns wanted; the others may come back as NULL. The default is all.
  std::optional<std::vector<std::string>> columns{};
  /// False keeps what is read out of the caches. A long scan stops filling them in any case.
  bool fill_cache = true;
  /// Also gives each row its time and its dynamic columns, which no index covers.
  bool time_and_dynamic = false;
};

/// What to read. The default is every row, in primary-key order.
struct Scan {
  /// An active index, or none for the primary key.
  std::string index{};
  /// Rows in any of these; none means all. On an index, parts past its own are the primary key's.
  std::vector<Range> ranges{};
  /// With an index: only rows whose primary key is in one of these. Other regions are not visited.
  std::vector<Range> key_ranges{};
  /// With a search index: rows that have all these words. A trailing `*` matches a prefix.
  /// `ranges` may then only name a tenant, and the rows come in no useful order.
  std::string match{};
  Order order = Order::forward;
  /// A `Cursor::position` from the same scan; the cursor starts just past it.
  std::string after{};
  ReadOptions read{};
  /// Only rows of which this is true. It narrows no range: each row in `ranges` is still read.
  std::optional<Expression> where{};
  /// At most this many of those.
  std::optional<std::uint64_t> limit{};
  /// Gives every kept state of each row, oldest first unless in reverse. Such a scan, like one
  /// `as_of` a time, uses no index and has no position.
  bool all_versions = false;
  /// Gives each row's state at that time, if it is kept.
  std::optional<Timestamp> as_of{};
  /// `match` may have phrases, OR, NOT and brackets, as in SQL's SEARCH. It is refused if it could
  /// find a row that has none of its words, as `-spam` does.
  bool match_has_operators = false;
};

/// The work that a cursor has done so far.
struct ScanCounters {
  /// Each range counts a region, or a salt bucket, once as either sought or skipped.
  std::uint64_t regions_sought = 0;
  std::uint64_t regions_skipped = 0;
  std::uint64_t entries_read = 0;
  std::uint64_t rows_read = 0;
};

/// What a scan would meet. Small counts are exact; large ones come from RocksDB's size estimates.
struct ScanEstimate {
  std::uint64_t rows = 0;
  /// The regions that its key bounds allow, and the seeks left once filters have had their say.
  std::uint64_t regions = 0;
  std::uint64_t seeks = 0;
};

/// The rows of a scan, all from one snapshot. One thread at a time may use it.
class Cursor {
 public:
  Cursor(Cursor&& other) noexcept;
  Cursor& operator=(Cursor&& other) noexcept;
  ~Cursor();

  /// The next row, valid until the next call, or null at the end. An error is final.
  Result<const Row*> next();

  RowIterator<Cursor> begin() { return RowIterator<Cursor>(*this); }
  static std::default_sentinel_t end() { return {}; }

  /// The place of the last row returned, for `Scan::after`. It is printable text, and stays good
  /// across splits, merges and reopening.
  [[nodiscard]] Result<std::string> position() const;
  [[nodiscard]] ScanCounters counters() const;

 private:
  friend region::Handles;
  struct State;
  explicit Cursor(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace regiondb
