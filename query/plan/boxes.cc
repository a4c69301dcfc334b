#include "query/plan/boxes.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace regiondb::query {
namespace {

template <typename Item>
void move_onto(std::vector<Item>& list, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

std::size_t weight_of(const Boxes& boxes) {
  std::size_t weight = boxes.size();
  for (const Box& box : boxes) {
    for (const auto& [part, values] : box) weight += values.size();
  }
  return weight;
}

/// Leaves one box that holds them all.
void coarsen(Boxes& boxes) {
  if (boxes.size() <= 1) return;
  Box hull;
  for (const auto& entry : boxes[0]) {
    const std::size_t part = entry.first;
    if (!std::ranges::all_of(boxes, [&](const Box& box) { return box.contains(part); })) continue;
    Intervals values;
    for (Box& box : boxes) move_onto(values, box.at(part));
    hull[part] = united(std::move(values));
  }
  boxes.assign(1, hull);
}

bool is_cheap_to_cross(const Boxes& a, const Boxes& b) {
  constexpr std::size_t few_boxes = 32;
  constexpr std::size_t small_weight = 4096;
  const std::size_t a_weight = weight_of(a);
  const std::size_t b_weight = weight_of(b);
  return a.size() * b.size() <= std::max({few_boxes, a.size(), b.size()}) &&
         a.size() * b_weight + b.size() * a_weight <= small_weight + 4 * (a_weight + b_weight);
}

/// False if nothing is left of the box.
bool narrow(Box& box, const Box& by) {
  for (const auto& [part, values] : by) {
    const auto [own, added] = box.try_emplace(part, values);
    if (!added) own->second = intersection(own->second, values);
    if (own->second.empty()) return false;
  }
  return true;
}

Boxes both(Boxes a, Boxes b) {
  if (a.size() < b.size()) std::swap(a, b);
  if (!is_cheap_to_cross(a, b)) coarsen(b);
  if (!is_cheap_to_cross(a, b)) coarsen(a);
  Boxes crossed;
  for (const Box& x : a) {
    for (const Box& y : b) {
      if (Box box = x; narrow(box, y)) crossed.push_back(std::move(box));
    }
  }
  return crossed;
}

/// Closes gaps until at most `most` intervals are left.
void thin_out(Intervals& values, std::size_t most) {
  const std::size_t run = (values.size() + most - 1) / most;
  if (run == 1) return;
  Intervals fewer;
  for (std::size_t first = 0; first < values.size(); first += run) {
    fewer.push_back({values[first].low, values[std::min(first + run, values.size()) - 1].high});
  }
  values = std::move(fewer);
}

void restrict_range(Range& range, const Interval& interval) {
  const auto& [low, high] = interval;
  if (interval.is_point()) return range.prefix.push_back(low.value);
  if (!low.value.is_null() || low.side != Cut::Side::below) {
    range.min = Bound{low.value, low.side == Cut::Side::below};
  }
  if (high.side != Cut::Side::above_all) {
    range.max = Bound{high.value, high.side == Cut::Side::above};
  }
}

std::vector<Range> ranges_of_box(Box& box, std::size_t key_parts, std::size_t most) {
  // A list earns a range for each value, but a product of lists soon costs more than it saves.
  constexpr std::size_t small_product = 4096;
  std::vector<Range> ranges(1);
  for (std::size_t part = 0; part < key_parts && box.contains(part); ++part) {
    Intervals& values = box.at(part);
    const std::size_t allowed = ranges.size() == 1 ? most : std::min(most, small_product);
    thin_out(values, std::max<std::size_t>(1, allowed / ranges.size()));
    std::vector<Range> longer;
    for (const Range& range : ranges) {
      for (const Interval& interval : values) restrict_range(longer.emplace_back(range), interval);
    }
    ranges = std::move(longer);
    if (!std::ranges::all_of(values, &Interval::is_point)) break;
  }
  return ranges;
}

}  // namespace

Boxes any_of(std::vector<Boxes> alternatives) {
  Boxes all;
  Box on_one_part;
  for (Boxes& alternative : alternatives) {
    for (Box& box : alternative) {
      if (box.empty()) return any_row();
      if (box.size() == 1) {
        move_onto(on_one_part[box.begin()->first], box.begin()->second);
      } else {
        all.push_back(std::move(box));
      }
    }
  }
  for (auto& [part, values] : on_one_part) all.emplace_back()[part] = united(std::move(values));
  return all;
}

Boxes all_of(std::vector<Boxes> requirements) {
  std::erase_if(requirements,
                [](const Boxes& boxes) { return boxes.size() == 1 && boxes[0].empty(); });
  if (requirements.empty()) return any_row();
  // In pairs, so that a large set is not gone over once for each small one.
  for (std::size_t step = 1; step < requirements.size(); step *= 2) {
    for (std::size_t i = 0; i + step < requirements.size(); i += 2 * step) {
      requirements[i] = both(std::move(requirements[i]), std::move(requirements[i + step]));
    }
  }
  return std::move(requirements[0]);
}

std::vector<Range> ranges_of(Boxes boxes, std::size_t key_parts, std::size_t most) {
  if (boxes.size() > most) coarsen(boxes);
  std::vector<Range> ranges;
  for (Box& box : boxes) {
    auto more = ranges_of_box(box, key_parts, most / boxes.size());
    if (more[0].prefix.empty() && !more[0].min && !more[0].max) return more;
    move_onto(ranges, more);
  }
  return ranges;
}

}  // namespace regiondb::query
