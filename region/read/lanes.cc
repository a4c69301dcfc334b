#include "region/read/lanes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/codec/bytes.h"
#include "index/prefixes.h"
#include "region/catalog/history_keys.h"

namespace regiondb::region {
namespace {

using index::Span;

/// To seek in so few is about as quick as to ask a range filter.
constexpr std::size_t few_regions = 4;

Lane lane_under(Family family, const std::string& prefix, const Span& span) {
  const auto under_prefix = [&](const std::string& key) {
    std::string whole;
    whole.reserve(prefix.size() + key.size());
    whole.append(prefix).append(key);
    return whole;
  };
  return {{family, under_prefix(span.begin),
           span.end.empty() ? engine::prefix_end(prefix) : under_prefix(span.end)},
          prefix.size()};
}

/// Leaves in `span` what lies in its first extent, or its last, and returns any rest.
std::optional<Span> cut_at_extent(const engine::Extents& extents, Span& span, bool reverse) {
  std::string cut = extents.around(span.begin).end;
  if (cut.empty() || (!span.end.empty() && span.end <= cut)) return std::nullopt;
  if (reverse)
    cut = span.end.empty() ? extents.ids().rbegin()->first : extents.below(span.end).begin;
  Span rest = span;
  (reverse ? span.begin : span.end) = (reverse ? rest.end : rest.begin) = cut;
  return rest;
}

/// One lane for each bucket, or only for `known`.
std::vector<Lane> salted_lanes(Family family, const std::string& prefix, std::uint32_t buckets,
                               std::optional<char> known, const Span& span) {
  std::vector<Lane> lanes;
  if (buckets == 0) lanes.push_back(lane_under(family, prefix, span));
  for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
    const auto salt = static_cast<char>(bucket);
    if (!known || *known == salt) lanes.push_back(lane_under(family, prefix + salt, span));
  }
  return lanes;
}

}  // namespace

std::vector<Places> places_of(const engine::TableLayout& table, const Span& span) {
  const std::uint32_t buckets = table.spec().salt_buckets;
  if (buckets == 0) return {{span.begin, span.end}};
  std::optional<char> bucket;
  if (span.equal_parts == table.key_parts().size()) bucket = engine::salt_of(span.begin, buckets);
  std::vector<Places> places;
  for (Lane& lane : salted_lanes(Family::rows, "", buckets, bucket, span)) {
    places.push_back({std::move(lane.range.begin), std::move(lane.range.end)});
  }
  return places;
}

void Lanes::keep_regions(std::size_t first, std::size_t count) {
  kept_.assign(table_->regions.size(), false);
  std::fill_n(kept_.begin() + first, count, true);
  kept_places_ = table_->places_of(first, count);
}

void Lanes::keep_regions_of(std::span<const Span> primary_keys) {
  const Regions& regions = table_->regions;
  kept_.assign(regions.size(), false);
  for (const Span& span : primary_keys) {
    for (const Places& places : places_of(*table_->layout, span)) {
      std::size_t position = region_of(regions, places.begin);
      do {
        kept_[position++] = true;
      } while (position < regions.size() && !places.ends_by(regions[position]->start));
    }
  }
}

std::vector<Lane> Lanes::of(Span span) const {
  std::optional<Span> whole(std::move(span));
  return take(whole, SIZE_MAX, false);
}

std::vector<Lane> Lanes::take(std::optional<Span>& span, std::size_t entries, bool reverse) const {
  Span part = std::exchange(span, std::nullopt).value();
  if (may_repeat() && entries < SIZE_MAX && table_->layout->spec().salt_buckets == 0) {
    span = cut_at_extent(table_->layout->extents(), part, reverse);
  }
  if (index_ == nullptr) return row_lanes(part);
  if (index_->layout->is_global()) return global_lanes(part);

  std::vector<std::size_t> positions = regions_with_value(part);
  has_fanned_out_ |= positions.size() > few_regions;
  if (positions.size() > few_regions && index_->range_filter) {
    const auto cut = entries < 2 * positions.size()
                         ? index_->range_filter->cut(part, entries, reverse)
                         : std::nullopt;
    if (cut) {
      Span& rest = span.emplace(part);
      (reverse ? part.begin : part.end) = (reverse ? rest.end : rest.begin) = *cut;
    }
    keep_regions_in_range(part, positions);
  }
  std::vector<Lane> lanes;
  lanes.reserve(positions.size());
  for (const std::size_t position : positions) {
    const std::string prefix = index_prefix(*index_->layout, table_->regions[position]->prefix);
    lanes.emplace_back(lane_under(Family::local_index, prefix, part)).region = position;
  }
  return lanes;
}

std::size_t Lanes::width() const {
  if (index_ != nullptr && !index_->layout->is_global()) return table_->regions.size();
  return std::max<std::size_t>(1, index_ == nullptr ? table_->layout->spec().salt_buckets
                                                    : index_->layout->spec().salt_buckets);
}

std::size_t Lanes::regions_kept() const {
  return kept_.empty() ? table_->regions.size() : std::count(kept_.begin(), kept_.end(), true);
}

std::vector<Lane> Lanes::row_lanes(const Span& span) const {
  const engine::TableLayout& layout = *table_->layout;
  const bool is_salted = layout.spec().salt_buckets > 0;
  std::vector<Lane> lanes;
  for (const Places& bucket : places_of(layout, span)) {
    const Places places = bucket.within(kept_places_);
    if (places.empty()) continue;
    for (KeyRange& range : layout.rows_in(places)) {
      const std::size_t prefix_bytes =
          range.begin.size() - layout.primary_key_of(range.begin).size();
      if (is_of_heads_) range = under(head_prefix, std::move(range));
      lanes.push_back({std::move(range), prefix_bytes + (is_of_heads_ ? head_prefix.size() : 0),
                       is_salted ? static_cast<std::uint8_t>(bucket.begin[0]) : 0U});
    }
  }
  return lanes;
}

std::vector<std::size_t> Lanes::regions_with_value(const Span& span) const {
  const index::IndexLayout& layout = *index_->layout;
  std::vector<std::size_t> positions;
  if (span.equal_parts >= layout.leading_parts()) {
    index::RegionFilter::select(index_->filters, layout.filter_hash(span.begin, span.equal_parts),
                                positions);
  } else {
    positions.resize(table_->regions.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  if (!kept_.empty()) std::erase_if(positions, [&](std::size_t region) { return !kept_[region]; });
  return positions;
}

void Lanes::keep_regions_in_range(const Span& span, std::vector<std::size_t>& positions) const {
  const std::optional<std::vector<std::size_t>> cells = index_->range_filter->cells_in(span);
  if (!cells) return;
  const std::vector<std::string>& starts = index_->range_filter->cell_starts();
  const Regions& regions = table_->regions;
  std::vector<bool> overlaps_a_cell(regions.size());
  for (const std::size_t cell : *cells) {
    const bool is_region = cell < regions.size() && regions[cell]->start == starts[cell];
    std::size_t position = is_region ? cell : region_of(regions, starts[cell]);
    do {
      overlaps_a_cell[position++] = true;
    } while (position < regions.size() &&
             (cell + 1 == starts.size() || regions[position]->start < starts[cell + 1]));
  }
  std::erase_if(positions, [&](std::size_t region) { return !overlaps_a_cell[region]; });
}

std::vector<Lane> Lanes::global_lanes(const Span& span) const {
  const index::IndexLayout& layout = *index_->layout;
  const std::uint32_t buckets = layout.spec().salt_buckets;
  std::optional<char> bucket;
  if (buckets > 0 && span.equal_parts >= layout.value_parts()) bucket = layout.salt(span.begin);
  return salted_lanes(Family::global_index, index_prefix(layout, ""), buckets, bucket, span);
}

}  // namespace regiondb::region
