#include "region/read/lanes.h"

#include <algorithm>
#include <numeric>

#include "engine/codec/bytes.h"
#include "index/prefixes.h"

namespace regiondb::region {
namespace {

using index::Span;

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

void Lanes::keep_regions(std::size_t first, std::size_t count) {
  kept_.assign(table_->regions.size(), false);
  std::fill_n(kept_.begin() + first, count, true);
  kept_rows_ = table_->rows_of(first, count);
}

void Lanes::keep_regions_of(std::span<const Span> primary_keys) {
  const engine::TableLayout& layout = *table_->layout;
  const Regions& regions = table_->regions;
  kept_.assign(regions.size(), false);
  for (const Span& span : primary_keys) {
    for (const auto& [range, prefix_bytes] : row_lanes(span)) {
      std::size_t position = region_of(regions, layout.place_of(range.begin));
      const bool to_the_end = !range.end.starts_with(layout.prefix());
      do {
        kept_[position++] = true;
      } while (position < regions.size() &&
               (to_the_end || regions[position]->start < layout.place_of(range.end)));
    }
  }
}

std::vector<Lane> Lanes::of(const Span& span) const {
  if (index_ == nullptr) return row_lanes(span);
  return index_->layout->is_global() ? global_lanes(span) : local_lanes(span);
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
  const std::uint32_t buckets = layout.spec().salt_buckets;
  std::optional<char> bucket;
  if (buckets > 0 && span.equal_parts == layout.key_parts().size()) {
    bucket = engine::salt_of(span.begin, buckets);
  }
  std::vector<Lane> lanes = salted_lanes(Family::rows, layout.prefix(), buckets, bucket, span);
  if (!kept_rows_) return lanes;
  for (Lane& lane : lanes) {
    lane.range.begin = std::max(lane.range.begin, kept_rows_->begin);
    lane.range.end = std::min(lane.range.end, kept_rows_->end);
  }
  std::erase_if(lanes, [](const Lane& lane) { return lane.range.begin >= lane.range.end; });
  return lanes;
}

std::vector<Lane> Lanes::local_lanes(const Span& span) const {
  const index::IndexLayout& layout = *index_->layout;
  std::vector<std::size_t> positions;
  if (span.equal_parts >= layout.leading_parts()) {
    index::RegionFilter::select(index_->filters, layout.filter_hash(span.begin, span.equal_parts),
                                positions);
  } else {
    positions.resize(table_->regions.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  std::vector<Lane> lanes;
  for (const std::size_t position : positions) {
    if (!kept_.empty() && !kept_[position]) continue;
    lanes.push_back(lane_under(Family::local_index,
                               index_prefix(layout, table_->regions[position]->prefix), span));
  }
  return lanes;
}

std::vector<Lane> Lanes::global_lanes(const Span& span) const {
  const index::IndexLayout& layout = *index_->layout;
  const std::uint32_t buckets = layout.spec().salt_buckets;
  std::optional<char> bucket;
  if (buckets > 0 && span.equal_parts >= layout.value_parts()) bucket = layout.salt(span.begin);
  return salted_lanes(Family::global_index, index_prefix(layout, ""), buckets, bucket, span);
}

}  // namespace regiondb::region
