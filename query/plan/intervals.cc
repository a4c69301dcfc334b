#include "query/plan/intervals.h"

#include <algorithm>

#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::query {
namespace {

bool is_before(const Cut& a, const Cut& b) {
  if (a.side != Cut::Side::above_all && b.side != Cut::Side::above_all) {
    if (const auto order = engine::compare(a.value, b.value); order != 0) return order < 0;
  }
  return a.side < b.side;
}

bool is_void(const Interval& interval) { return !is_before(interval.low, interval.high); }

Cut below_or_above_all(std::optional<Value> value) {
  return value ? Cut{std::move(*value)} : Cut{.side = Cut::Side::above_all};
}

/// Valid UTF-8 that is above all text that starts with `prefix`.
std::optional<Value> text_after(std::string prefix) {
  constexpr char first_continuation = '\x80';
  constexpr char last_continuation = '\xBF';
  while (!prefix.empty()) {
    std::size_t start = prefix.size() - 1;
    while ((static_cast<unsigned char>(prefix[start]) & 0xC0U) == 0x80U) --start;
    std::size_t last = prefix.size() - 1;
    while (prefix[last] == last_continuation) prefix[last--] = first_continuation;
    ++prefix[last];
    if (engine::is_utf8(std::string_view(prefix).substr(start))) return prefix;
    prefix.resize(start);
  }
  return std::nullopt;
}

}  // namespace

bool Interval::is_point() const {
  return high.side == Cut::Side::above && engine::compare(low.value, high.value) == 0;
}

Intervals united(Intervals intervals) {
  std::erase_if(intervals, is_void);
  if (!std::ranges::is_sorted(intervals, is_before, &Interval::low)) {
    std::ranges::sort(intervals, is_before, &Interval::low);
  }
  Intervals merged;
  for (Interval& interval : intervals) {
    if (merged.empty() || is_before(merged.back().high, interval.low)) {
      merged.push_back(std::move(interval));
    } else if (is_before(merged.back().high, interval.high)) {
      merged.back().high = std::move(interval.high);
    }
  }
  return merged;
}

Intervals intersection(const Intervals& a, const Intervals& b) {
  Intervals shared;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const Cut& low = std::max(x->low, y->low, is_before);
    const Cut& high = is_before(x->high, y->high) ? (x++)->high : (y++)->high;
    if (is_before(low, high)) shared.push_back({low, high});
  }
  return shared;
}

Intervals complement(const Intervals& intervals) {
  Intervals gaps(1);
  for (const Interval& interval : intervals) {
    gaps.back().high = interval.low;
    gaps.push_back({.low = interval.high});
  }
  std::erase_if(gaps, is_void);
  return gaps;
}

Intervals all_but_null() { return {{.low = {nullptr, Cut::Side::above}}}; }

std::optional<Value> exactly(const Value& value, Type type) {
  if (value.is_null()) return std::nullopt;
  if (!engine::is_number(type) && !engine::is_time(type)) return value;
  if (type.kind == Type::Kind::bigint && value.is<std::int64_t>()) return value;
  auto least = engine::least_above(value, true, type);
  const auto greatest = engine::greatest_below(value, true, type);
  if (!least || !greatest || engine::compare(*least, *greatest) != 0) return std::nullopt;
  return least;
}

Intervals values_where(Operation comparison, const Value& value, Type type) {
  if (value.is_null()) return {};
  const auto same = exactly(value, type);
  const auto [start, end] =
      same ? Interval::point(*same)
           : Interval{below_or_above_all(engine::least_above(value, true, type)),
                      below_or_above_all(engine::least_above(value, false, type))};
  const Cut bottom{nullptr, Cut::Side::above};
  switch (comparison) {
    case Operation::equal:
      return united({{start, end}});
    case Operation::not_equal:
      return united({{bottom, start}, {end}});
    case Operation::less:
      return united({{bottom, start}});
    case Operation::less_or_equal:
      return united({{bottom, end}});
    case Operation::greater:
      return united({{end}});
    default:
      return united({{start}});
  }
}

Intervals text_starting_with(std::string_view prefix) {
  return {{{prefix}, below_or_above_all(text_after(std::string(prefix)))}};
}

}  // namespace regiondb::query
