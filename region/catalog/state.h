#pragma once

// The catalog in memory: the records, and what goes with each while the store is open.
// A published state never changes: a change copies it, with the table's gate
// closed. So a reader keeps one to the end, and a writer inside the gate has the latest.
//
// Invariants:
//  1. A table's regions cover its places exactly once: the first starts at "", and each ends where
//     the next starts.
//  2. An index holds exactly the entries that its definition gives for the rows, in each region
//     that lists it or, if global, once it is complete. An active or inactive index is complete.
//  3. A filter knows of every entry that a snapshot paired with its state sees.
//
// Index states:
//
//     create --> BUILDING --> ACTIVE <--> INACTIVE
//                  ^  |          |           |
//       rebuild,   |  v fail     v           v
//       from any   DISABLED <-----------------
//
// A rebuild makes a new index of the same name. If the old one is unique or inactive, it stays as
// the new one's *predecessor* until that is built: writers keep it and check it, and users see only
// the new one.

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/storage.h"
#include "index/range_filter.h"
#include "index/region_filter.h"
#include "region/catalog/live.h"
#include "region/catalog/records.h"
#include "regiondb/table.h"

namespace regiondb::region {

using engine::Storage;

struct Region {
  struct LocalIndex {
    std::uint64_t id = 0;
    /// Null means "seek".
    std::shared_ptr<index::RegionFilter> filter{};
  };

  Region(std::uint64_t table_id, std::uint64_t id, std::string start, bool automatic);
  Region(std::uint64_t table_id, std::uint64_t id, const RegionRecord& record);
  [[nodiscard]] RegionRecord record() const;

  /// Null unless the region has been filled with that index's entries.
  [[nodiscard]] const LocalIndex* find(std::uint64_t index_id) const;
  [[nodiscard]] std::uint64_t bytes() const { return std::max<std::int64_t>(0, load->bytes); }

  std::uint64_t id;
  std::string start;
  bool automatic;
  std::string prefix;
  /// Ascending by id.
  std::vector<LocalIndex> indexes;
  std::shared_ptr<RegionLoad> load = std::make_shared<RegionLoad>();
};

using Regions = std::vector<std::shared_ptr<const Region>>;

/// The position of the last region that starts at or before `place`.
std::size_t region_of(const Regions& regions, std::string_view place);

struct Index : IndexRecord {
  std::shared_ptr<IndexActivity> activity = std::make_shared<IndexActivity>();
  /// Derived: a local index's filters, by region position.
  std::vector<index::FilterBlocks> filters{};
  /// A local index's, once scans have wanted one. Writers also add to the next, while it is filled.
  std::shared_ptr<index::RangeFilter> range_filter{};
  std::shared_ptr<index::RangeFilter> next_range_filter{};

  [[nodiscard]] std::uint64_t id() const { return layout->id(); }
  /// Whether a writer to this region must write its entries.
  [[nodiscard]] bool is_kept_in(const Region& region) const {
    return complete || region.find(id()) != nullptr;
  }
};

struct TableState : TableRecord {
  std::shared_ptr<TableLocks> locks{};
  /// Ascending by id.
  std::vector<Index> indexes{};
  Regions regions{};
  std::map<std::string, std::shared_ptr<const Observer>, std::less<>> observers{};
  /// Null unless the TTL is being raised.
  std::shared_ptr<ExpiryPause> pause{};
  /// Derived.
  std::shared_ptr<const Schema> schema{};

  [[nodiscard]] const std::string& name() const { return layout->name(); }
  /// Null if it has been dropped or rebuilt.
  [[nodiscard]] const Index* find_index(std::uint64_t id) const;
  Index* find_index(std::uint64_t id);
  /// Null unless the table has a TTL.
  [[nodiscard]] const Index* expiry_index() const;
  /// One that users see. Fails with `not_found`.
  [[nodiscard]] const Index& index_named(std::string_view index_name) const;
  /// Null if it has none.
  [[nodiscard]] const Index* predecessor_of(const Index& index) const;
  [[nodiscard]] bool is_predecessor(const Index& index) const;
  [[nodiscard]] bool shows(const Index& index) const {
    return !index.layout->is_for_expiry() && !is_predecessor(index);
  }

  /// Those of `count` regions from position `first` on.
  [[nodiscard]] Places places_of(std::size_t first, std::size_t count = 1) const;
  [[nodiscard]] std::vector<KeyRange> rows_of(std::size_t first, std::size_t count = 1) const {
    return layout->rows_in(places_of(first, count));
  }
  [[nodiscard]] std::vector<KeyRange> all_rows() const { return layout->rows_in({}); }
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] RegionInfo region_info(std::size_t position) const;
  /// One range for each region that holds the index, or one for a global index.
  [[nodiscard]] std::vector<KeyRange> entries_of(const Index& index) const;

  /// Replaces a region by a copy, to be changed before the state is published.
  Region& edit_region(std::size_t position);
  /// Forgets an index's entries, which publishing then erases.
  void discard_entries(Index& index);
  /// Shows each index whose entries follow other rules than ours as inactive, for that `reason`.
  void set_outdated_indexes_aside(std::string_view reason);
  /// Sets the derived members. `previous` is null for a new table.
  void derive(const TableState* previous);
};

}  // namespace regiondb::region
