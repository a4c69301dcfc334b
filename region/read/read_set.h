#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "index/spans.h"
#include "region/catalog/state.h"
#include "regiondb/options.h"

namespace regiondb::region {

/// What a transaction has read, in terms that no split or merge changes: primary keys, ranges of
/// them, and ranges of entry keys. A source is a table's id or an index's.
class ReadSet {
 public:
  /// How far one scan has come through its spans.
  struct Progress {
    std::vector<index::Span> spans{};
    bool reverse = false;
    /// The last key that it gave, unless it has given none.
    std::optional<std::string> reached{};
    bool ended = false;
  };

  struct Source {
    const TableState* table = nullptr;
    /// Null for the table's rows.
    const Index* index = nullptr;
    std::set<std::string, std::less<>> keys{};
    std::vector<std::shared_ptr<const Progress>> scans{};
    /// What the scans went through, ascending and apart. `seal` makes it.
    std::vector<index::Span> passed{};
    /// When the first of the rows that it gave expires.
    Timestamp first_deadline = engine::never;
  };

  explicit ReadSet(const StoreOptions& options)
      : most_bytes_(options.read_set_bytes), may_widen_(options.widen_read_sets) {}

  /// These two fail once it has outgrown its limit, unless it may widen. The table's state must
  /// outlive it.
  void add_key(const TableState& table, std::string_view primary_key);
  /// The scan keeps the result up to date.
  std::shared_ptr<Progress> add_scan(const TableState& table, const Index* index,
                                     Progress progress);
  void add_deadline(const TableState& table, Timestamp deadline);

  /// From now on it notes only which tables and indexes are read.
  void stop_noting_keys() { notes_keys_ = false; }
  [[nodiscard]] bool is_overfull() const { return bytes_ > most_bytes_; }
  [[nodiscard]] bool is_widened() const { return is_widened_; }

  [[nodiscard]] const std::map<std::uint64_t, Source>& sources() const { return sources_; }
  /// Call it once, after the last read that counts and before `touched_by`.
  void seal();
  /// The table whose reading a write to this key would have changed, or null. An empty key stands
  /// for all rows of a table.
  [[nodiscard]] const TableState* touched_by(std::uint64_t source, std::string_view key) const;

 private:
  Source& source_of(const TableState& table, const Index* index);
  void count(const TableState& table, std::uint64_t bytes);
  void widen();

  std::uint64_t most_bytes_;
  bool may_widen_;
  /// It stands for all keys of its sources, also of those yet to come.
  bool is_widened_ = false;
  std::uint64_t bytes_ = 0;
  bool notes_keys_ = true;
  std::map<std::uint64_t, Source> sources_;
};

}  // namespace regiondb::region
