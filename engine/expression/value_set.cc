#include "engine/expression/value_set.h"

#include <algorithm>
#include <compare>
#include <utility>

#include "engine/value/compare.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

std::strong_ordering order_of_types(const Key& a, const Key& b) {
  return std::lexicographical_compare_three_way(
      a.begin(), a.end(), b.begin(), b.end(),
      [](const Value& x, const Value& y) { return x.variant().index() <=> y.variant().index(); });
}

std::weak_ordering order_in_set(const Key& a, const Key& b) {
  if (const auto order = order_of_types(a, b); order != 0) return order;
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(), compare);
}

std::weak_ordering order_past_nulls(const Key& row, std::span<const Value* const> sought) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i].is_null() || sought[i]->is_null()) continue;
    if (const auto order = compare(row[i], *sought[i]); order != 0) return order;
  }
  return std::weak_ordering::equivalent;
}

bool is_below(const Value& a, const Value& b) { return compare(a, b) < 0; }

auto part_at(std::size_t part) {
  return [part](const Key* row) -> const Value& { return (*row)[part]; };
}

}  // namespace

ValueSet::ValueSet(std::vector<Key> rows, std::span<const Type> sought) : rows_(std::move(rows)) {
  for (Key& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].is<Decimal>() && sought[i].kind == Type::Kind::float64) {
        assign_as(row[i], sought[i]);
      }
    }
  }
  std::ranges::sort(rows_, [](const Key& a, const Key& b) { return order_in_set(a, b) < 0; });
  const auto same = [](const Key& a, const Key& b) { return order_in_set(a, b) == 0; };
  rows_.erase(std::unique(rows_.begin(), rows_.end(), same), rows_.end());
  for (std::size_t end = 1; end <= rows_.size(); ++end) {
    if (end == rows_.size() || order_of_types(rows_[end - 1], rows_[end]) != 0) {
      group_ends_.push_back(end);
    }
  }
}

void ValueSet::order_by_parts() const {
  by_part_.resize(rows_[0].size());
  for (std::size_t part = 0; part < by_part_.size(); ++part) {
    std::vector<const Key*>& order = by_part_[part];
    for (const Key& row : rows_) order.push_back(&row);
    std::size_t start = 0;
    for (const std::size_t end : group_ends_) {
      std::ranges::sort(std::span(order).subspan(start, end - start), is_below, part_at(part));
      start = end;
    }
  }
}

bool ValueSet::could_contain(std::span<const Value* const> sought) const {
  if (rows_.empty() || std::ranges::all_of(sought, &Value::is_null)) return !rows_.empty();
  std::call_once(ordered_by_parts_, [this] { order_by_parts(); });
  const auto could_match = [&](const Key* row) { return order_past_nulls(*row, sought) == 0; };
  std::size_t start = 0;
  for (const std::size_t end : group_ends_) {
    auto fewest = std::span(by_part_[0]).subspan(start, end - start);
    for (std::size_t part = 0; part < sought.size(); ++part) {
      if (sought[part]->is_null() || rows_[start][part].is_null()) continue;
      const auto group = std::span(by_part_[part]).subspan(start, end - start);
      const std::span equal(
          std::ranges::lower_bound(group, *sought[part], is_below, part_at(part)),
          std::ranges::upper_bound(group, *sought[part], is_below, part_at(part)));
      if (equal.size() < fewest.size()) fewest = equal;
    }
    if (std::ranges::any_of(fewest, could_match)) return true;
    start = end;
  }
  return false;
}

std::optional<bool> ValueSet::contains(std::span<const Value* const> sought) const {
  std::optional<bool> otherwise = false;
  if (std::ranges::any_of(sought, &Value::is_null)) {
    if (could_contain(sought)) otherwise.reset();
    return otherwise;
  }
  std::size_t start = 0;
  for (const std::size_t end : group_ends_) {
    const auto group = rows().subspan(start, end - start);
    const auto found = std::ranges::partition_point(
        group, [&](const Key& row) { return order_past_nulls(row, sought) < 0; });
    if (found != group.end() && order_past_nulls(*found, sought) == 0) {
      if (std::ranges::none_of(*found, &Value::is_null)) return true;
      otherwise.reset();
    }
    start = end;
  }
  return otherwise;
}

}  // namespace regiondb::engine
