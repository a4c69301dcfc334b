#include "engine/extents.h"

#include <algorithm>
#include <iterator>

#include "engine/codec/bytes.h"

namespace regiondb::engine {

bool Extents::has(std::uint64_t id) const {
  return std::ranges::count(ids_, id, &IdsByStart::value_type::second) > 0;
}

std::uint64_t Extents::id_at(std::string_view place) const {
  return std::prev(ids_.upper_bound(place))->second;
}

Places Extents::places_of(IdsByStart::const_iterator extent) const {
  const auto next = std::next(extent);
  return {extent->first, next == ids_.end() ? "" : next->first};
}

Places Extents::around(std::string_view place) const {
  return places_of(std::prev(ids_.upper_bound(place)));
}

Places Extents::below(std::string_view place) const {
  return places_of(std::prev(ids_.lower_bound(place)));
}

std::vector<KeyRange> Extents::rows_in(const Places& places) const {
  std::vector<KeyRange> ranges;
  if (places.empty()) return ranges;
  for (auto extent = std::prev(ids_.upper_bound(places.begin));
       extent != ids_.end() && !places.ends_by(extent->first); ++extent) {
    const auto [begin, end] = places.within(places_of(extent));
    std::string prefix;
    put_number(prefix, extent->second);
    ranges.push_back(
        {Family::rows, prefix + begin, end.empty() ? prefix_end(prefix) : prefix + end});
  }
  return ranges;
}

void Extents::assign(const Places& places, std::uint64_t id) {
  const auto end =
      places.end.empty() ? ids_.end() : ids_.emplace(places.end, id_at(places.end)).first;
  ids_.erase(ids_.lower_bound(places.begin), end);
  ids_.emplace(places.begin, id);
}

}  // namespace regiondb::engine
