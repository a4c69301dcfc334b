#include "query/bind/scope.h"

#include <algorithm>
#include <utility>

#include "engine/expression/bind.h"
#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::query {

bool Scope::Member::is_named(std::string_view word) const {
  const std::string_view whole = name;
  return engine::same_name(word, whole) ||
         engine::same_name(word, whole.substr(whole.find('.') + 1));
}

bool Scope::Member::goes_by(std::string_view word) const {
  return alias.empty() ? is_named(word) : engine::same_name(word, alias);
}

void Scope::add(Member member, Place place) {
  if (members.size() == limits::joined_tables) {
    engine::fail_at(place, ErrorCode::limit_exceeded, "a query joins more than {} tables",
                    limits::joined_tables);
  }
  const Relation* const relation = member.relation.get();
  const std::span<const Column> columns = member.all_columns();
  const std::size_t visible = relation != nullptr ? relation->visible().size() : columns.size();
  for (std::size_t i = 0; i < visible; ++i) {
    const std::size_t position = relation != nullptr ? relation->position_of_visible(i) : i;
    entries_.push_back({&columns[position], members.size(), position});
  }
  member.first = std::exchange(width_, width_ + columns.size());
  members.push_back(std::move(member));
  positions_.clear();
}

template <typename Test>
Scope::Entry* Scope::only(const Name& name, std::size_t first, std::size_t end, const Test& test) {
  Entry* found = nullptr;
  const auto consider = [&](std::size_t i) {
    if (i < first || i >= end || !test(entries_[i])) return;
    if (std::exchange(found, &entries_[i]) == nullptr) return;
    engine::fail_at(name.place, ErrorCode::invalid_argument,
                    "{} could be more than one column; qualify it, or give aliases", name.text);
  };
  // Most statements name too few columns to repay a map of them all.
  constexpr std::size_t few_searches = 32;
  if (positions_.empty() && ++searches_ <= few_searches) {
    for (std::size_t i = first; i < end; ++i) {
      if (engine::same_name(entries_[i].column->name, name.text)) consider(i);
    }
    return found;
  }
  searches_ = 0;
  for (std::size_t i = positions_.size(); i < entries_.size(); ++i) {
    positions_.emplace(engine::folded_name(entries_[i].column->name), i);
  }
  const auto [begin, stop] = positions_.equal_range(engine::folded_name(name.text));
  std::for_each(begin, stop, [&](const auto& named) { consider(named.second); });
  return found;
}

NodePtr Scope::merge(const Name& name, JoinKind kind, std::size_t merged_before, Mark left,
                     Mark& right) {
  const auto take = [&](std::size_t first, std::size_t end, std::string_view side) -> const Entry& {
    Entry* const entry = only(name, first, end, [](const Entry& x) { return !x.is_hidden; });
    if (entry == nullptr) {
      engine::fail_at(name.place, ErrorCode::not_found,
                      "the {} side of the join has no column named {}", side, name.text);
    }
    entry->is_hidden = true;
    return *entry;
  };
  const Entry& on_left = take(left.entries + merged_before, right.entries, "left");
  const Nodes sides = {node_of(on_left, name.place),
                       node_of(take(right.entries, entries_.size(), "right"), name.place)};
  NodePtr equal =
      engine::typed({.operation = Operation::equal, .operands = sides, .place = name.place});
  const Entry merged{.column = on_left.column,
                     .merged = kind == JoinKind::full
                                   ? engine::typed({.operation = Operation::coalesce,
                                                    .operands = sides,
                                                    .place = name.place})
                                   : sides[kind == JoinKind::right ? 1 : 0]};
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(left.entries + merged_before),
                  merged);
  ++right.entries;
  positions_.clear();
  return equal;
}

bool Scope::has_member(std::string_view goes_by) const {
  return std::ranges::any_of(members,
                             [&](const Member& member) { return member.goes_by(goes_by); });
}

bool Scope::is_meant(Member& member, std::string_view qualifier, bool sees_past_aliases) {
  if (!member.goes_by(qualifier)) return sees_past_aliases && member.is_named(qualifier);
  member.alias_is_used = !member.alias.empty();
  return true;
}

NodePtr Scope::find(const Node& column, bool sees_past_aliases) {
  const auto is_wanted = [&](const Entry& entry) {
    if (column.value.is_null()) return !entry.is_hidden;
    if (entry.merged) return false;
    Member& member = members[entry.member];
    const std::string_view qualifier = column.value.as<std::string>();
    const std::size_t dot = qualifier.find('.');
    const bool by_family = member.relation &&
                           engine::same_name(qualifier.substr(dot + 1), entry.column->family) &&
                           (dot == std::string_view::npos
                                ? !is_join || !has_member(qualifier)
                                : is_meant(member, qualifier.substr(0, dot), sees_past_aliases));
    return by_family || is_meant(member, qualifier, sees_past_aliases);
  };
  const Entry* const entry =
      only({column.name, column.place}, visible_from.entries, entries_.size(), is_wanted);
  return entry != nullptr ? node_of(*entry, column.place) : nullptr;
}

std::vector<std::pair<std::string_view, NodePtr>> Scope::star(const Name& name,
                                                              bool sees_past_aliases) {
  const auto is_of_member = [&](const Entry& entry) {
    return !entry.merged && is_meant(members[entry.member], name.text, sees_past_aliases);
  };
  const bool is_family = !name.text.empty() && std::ranges::none_of(entries_, is_of_member);
  std::vector<std::pair<std::string_view, NodePtr>> columns;
  for (const Entry& entry : entries_) {
    const bool is_wanted = name.text.empty() ? !entry.is_hidden
                           : is_family
                               ? !entry.merged && engine::same_name(entry.column->family, name.text)
                               : is_of_member(entry);
    if (is_wanted) columns.emplace_back(entry.column->name, node_of(entry, name.place));
  }
  return columns;
}

NodePtr Scope::column_of(const Member& member, std::size_t position, Place place) const {
  const Column& column = member.all_columns()[position];
  const std::string& shown = member.alias.empty() ? member.name : member.alias;
  return std::make_shared<const Node>(
      Node{.operation = Operation::column,
           .place = place,
           .value = is_join && !shown.empty() ? Value(shown) : Value(),
           .name = column.name,
           .type = column.type,
           .slot = static_cast<std::uint32_t>(member.first + position)});
}

NodePtr Scope::node_of(const Entry& entry, Place place) const {
  return entry.merged ? entry.merged : column_of(members[entry.member], entry.position, place);
}

std::optional<Column> Scope::described(std::size_t slot) const {
  const Member& member = *std::prev(std::ranges::upper_bound(members, slot, {}, &Member::first));
  if (member.relation && member.relation->time_position == slot - member.first) return std::nullopt;
  Column column = member.all_columns()[slot - member.first];
  column.nullable |= member.is_optional;
  return column;
}

std::vector<std::string> Scope::column_names() const {
  std::vector<std::string> names;
  for (const Entry& entry : std::span(entries_).subspan(visible_from.entries))
    names.push_back(entry.column->name);
  return names;
}

}  // namespace regiondb::query
