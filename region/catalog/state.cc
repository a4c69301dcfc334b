#include "region/catalog/state.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/names.h"
#include "index/prefixes.h"

namespace regiondb::region {
namespace {

const std::string& given_name(const Index& index) { return index.layout->spec().name; }

bool same_schema(const TableState& a, const TableState& b) {
  const auto same_index = [](const Index& one, const Index& other) {
    return one.layout == other.layout && one.state == other.state && one.failure == other.failure;
  };
  return a.layout == b.layout && std::ranges::equal(a.indexes, b.indexes, same_index);
}

}  // namespace

Region::Region(std::uint64_t table_id, std::uint64_t id, std::string start, bool automatic)
    : id(id),
      start(std::move(start)),
      automatic(automatic),
      prefix(index::region_prefix(table_id, this->start, id)) {}

Region::Region(std::uint64_t table_id, std::uint64_t id, const RegionRecord& record)
    : Region(table_id, id, record.start, record.automatic) {
  for (const std::uint64_t index_id : record.index_ids) indexes.push_back({index_id});
  load->bytes = load->saved_bytes = static_cast<std::int64_t>(record.bytes);
}

RegionRecord Region::record() const {
  RegionRecord record{.start = start, .automatic = automatic, .bytes = bytes()};
  for (const LocalIndex& held : indexes) record.index_ids.push_back(held.id);
  return record;
}

const Region::LocalIndex* Region::find(std::uint64_t index_id) const {
  const auto found = std::ranges::lower_bound(indexes, index_id, {}, &LocalIndex::id);
  return found != indexes.end() && found->id == index_id ? &*found : nullptr;
}

std::size_t region_of(const Regions& regions, std::string_view place) {
  const auto starts_by = [&](const auto& region) { return region->start <= place; };
  return std::partition_point(regions.begin() + 1, regions.end(), starts_by) - regions.begin() - 1;
}

const Index* TableState::find_index(std::uint64_t id) const {
  const auto found = std::ranges::find(indexes, id, &Index::id);
  return found == indexes.end() ? nullptr : &*found;
}

Index* TableState::find_index(std::uint64_t id) {
  return const_cast<Index*>(std::as_const(*this).find_index(id));
}

const Index* TableState::expiry_index() const {
  const auto found =
      std::ranges::find_if(indexes, &index::IndexLayout::is_for_expiry, &Index::layout);
  return found == indexes.end() ? nullptr : &*found;
}

const Index& TableState::index_named(std::string_view index_name) const {
  for (const Index& index : indexes | std::views::reverse) {
    if (!index.layout->is_for_expiry() && engine::same_name(index.layout->name(), index_name))
      return index;
  }
  std::vector<std::string> known;
  known.reserve(indexes.size());
  for (const IndexInfo& index : schema->indexes) known.push_back(index.spec.name);
  engine::fail(ErrorCode::not_found, "no index named {} on table {}{}", index_name, name(),
               engine::suggestion(index_name, known));
}

const Index* TableState::predecessor_of(const Index& index) const {
  const Index& first = *std::ranges::find(indexes, given_name(index), given_name);
  return first.id() == index.id() ? nullptr : &first;
}

bool TableState::is_predecessor(const Index& index) const {
  const auto newest_first = indexes | std::views::reverse;
  return std::ranges::find(newest_first, given_name(index), given_name)->id() != index.id();
}

Places TableState::places_of(std::size_t first, std::size_t count) const {
  const std::size_t next = first + count;
  return {regions[first]->start, next < regions.size() ? regions[next]->start : ""};
}

std::uint64_t TableState::bytes() const {
  std::uint64_t sum = 0;
  for (const auto& region : regions) sum += region->bytes();
  return sum;
}

RegionInfo TableState::region_info(std::size_t position) const {
  const Region& region = *regions[position];
  const bool last = position + 1 == regions.size();
  return {.id = region.id,
          .start = layout->decode_point(region.start),
          .end = last ? Key() : layout->decode_point(regions[position + 1]->start),
          .row_bytes = region.bytes(),
          .automatic = region.automatic,
          .writes = region.load->writes};
}

std::vector<KeyRange> TableState::entries_of(const Index& index) const {
  std::vector<KeyRange> ranges;
  for (const auto& region : regions) {
    if (!index.is_kept_in(*region)) continue;
    ranges.push_back(
        KeyRange::of_prefix(family_of(*index.layout), index_prefix(*index.layout, region->prefix)));
    if (index.layout->is_global()) break;
  }
  return ranges;
}

Region& TableState::edit_region(std::size_t position) {
  const auto copy = std::make_shared<Region>(*regions[position]);
  regions[position] = copy;
  return *copy;
}

void TableState::discard_entries(Index& index) {
  index.complete = false;
  index.range_filter = index.next_range_filter = nullptr;
  for (std::size_t position = 0; position < regions.size(); ++position) {
    if (regions[position]->find(index.id()) == nullptr) continue;
    std::erase_if(edit_region(position).indexes,
                  [&](const Region::LocalIndex& held) { return held.id == index.id(); });
  }
}

void TableState::set_outdated_indexes_aside(std::string_view reason) {
  for (Index& index : indexes) {
    if (index.state != IndexState::active || index.rules == index.layout->rules()) continue;
    index.state = IndexState::inactive;
    index.failure = reason;
  }
  derive(nullptr);
}

void TableState::derive(const TableState* previous) {
  for (Index& index : indexes) {
    if (index.layout->is_global()) continue;
    index.complete = true;
    index.filters.assign(regions.size(), {});
    for (std::size_t position = 0; position < regions.size(); ++position) {
      const Region::LocalIndex* const held = regions[position]->find(index.id());
      if (held == nullptr) index.complete = false;
      if (held != nullptr && held->filter) index.filters[position] = held->filter->blocks();
    }
  }

  if (previous != nullptr && same_schema(*previous, *this)) return;
  Schema fresh{layout->spec()};
  for (const Index& index : indexes) {
    if (!shows(index)) continue;
    fresh.indexes.push_back({index.layout->spec(), index.state, index.failure});
  }
  schema = std::make_shared<const Schema>(std::move(fresh));
}

}  // namespace regiondb::region
