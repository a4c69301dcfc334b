#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "index/spans.h"
#include "region/catalog/state.h"

namespace regiondb::region {

/// A span of keys under one prefix: in one region, or in one salt bucket.
struct Lane {
  KeyRange range;
  std::size_t prefix_bytes = 0;
  /// In a local index, the position of its region; among rows, its bucket.
  std::size_t region = 0;
};

/// The places of a span of primary keys: one range for each salt bucket that can have any.
std::vector<Places> places_of(const engine::TableLayout& table, const index::Span& span);

/// Where the keys of some spans are stored. Filters and bounds change how many lanes there are to
/// seek, and never which keys are in them.
class Lanes {
 public:
  /// Enough for a first page of ten.
  static constexpr std::size_t entries_in_first_part = 11;

  /// A null index means the rows. The table must outlive it.
  Lanes(const TableState& table, const Index* index, std::vector<index::Span> spans)
      : table_(&table), index_(index), spans_(std::move(spans)) {}

  /// Leaves out the other regions' rows or local entries.
  void keep_regions(std::size_t first, std::size_t count);
  /// Leaves out the local entries of regions that can hold none of these primary keys.
  void keep_regions_of(std::span<const index::Span> primary_keys);

  /// For lanes of rows: those of their heads (see history_keys.h).
  [[nodiscard]] Lanes of_heads() const {
    Lanes heads = *this;
    heads.is_of_heads_ = true;
    return heads;
  }

  [[nodiscard]] const TableState& table() const { return *table_; }
  [[nodiscard]] const Index* index() const { return index_; }
  [[nodiscard]] const std::vector<index::Span>& spans() const { return spans_; }
  [[nodiscard]] std::vector<Lane> of(index::Span span) const;
  /// The lanes of the start of `span`, or if `reverse` of its end, which is then taken out of it.
  /// That part has about so many `entries` if this spares seeks, and otherwise it is all of the
  /// span.
  std::vector<Lane> take(std::optional<index::Span>& span, std::size_t entries, bool reverse) const;
  /// Whether some span would have had many lanes without a range filter.
  [[nodiscard]] bool has_fanned_out() const { return has_fanned_out_; }
  /// Whether a span may have several lanes in one region or bucket.
  [[nodiscard]] bool may_repeat() const {
    return index_ == nullptr && table_->layout->extents().ids().size() > 1;
  }
  /// The lanes that a span has if none is left out.
  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::size_t regions_kept() const;

 private:
  [[nodiscard]] std::vector<Lane> row_lanes(const index::Span& span) const;
  /// These two give positions of regions, ascending.
  [[nodiscard]] std::vector<std::size_t> regions_with_value(const index::Span& span) const;
  void keep_regions_in_range(const index::Span& span, std::vector<std::size_t>& positions) const;
  [[nodiscard]] std::vector<Lane> global_lanes(const index::Span& span) const;

  const TableState* table_;
  const Index* index_;
  std::vector<index::Span> spans_;
  /// By region position; empty if all are kept.
  std::vector<bool> kept_;
  Places kept_places_;
  bool is_of_heads_ = false;
  mutable bool has_fanned_out_ = false;
};

}  // namespace regiondb::region
