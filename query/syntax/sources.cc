#include "query/syntax/sources.h"

#include <algorithm>
#include <utility>

#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

std::uint32_t checked_depth(std::uint32_t depth, Place place) {
  if (depth > limits::nesting) {
    engine::fail_at(place, ErrorCode::limit_exceeded, "a query is nested more than {} levels deep",
                    limits::nesting);
  }
  return depth;
}

/// In `a OUTER JOIN b`, the word would pass for an alias, and the join for an inner one.
void refuse_join_word_as_alias(const Source& left) {
  const Join* const join = std::get_if<Join>(&left.body);
  if (join != nullptr && (join->on || !join->using_columns.empty())) return;
  const Alias& alias = (join != nullptr ? *join->right : left).alias;
  for (const std::string_view word : {"NATURAL", "OUTER", "SEMI", "ANTI"}) {
    if (alias.form != Alias::Form::bare_word || !engine::same_name(alias.text, word)) continue;
    engine::fail_at(alias.place, ErrorCode::unsupported,
                    "there is no {} JOIN; write INNER, LEFT, RIGHT or FULL, with ON or USING",
                    word);
  }
}

}  // namespace

std::uint32_t own_depth_of(const Select& select) {
  Nodes all = {select.where, select.having, select.limit, select.offset};
  all.insert(all.end(), select.group_by.begin(), select.group_by.end());
  for (const SelectItem& item : select.items) all.push_back(item.expression);
  for (const SortKey& key : select.order_by) all.push_back(key.expression);
  std::uint32_t depth = select.from ? select.from->depth : 1;
  for (const NodePtr& node : all) depth = std::max(depth, node ? node->depth : 0);
  return depth;
}

std::uint32_t depth_of(const Select& select) {
  std::uint32_t depth = own_depth_of(select);
  for (const NamedQuery& named : select.with) depth = std::max(depth, named.depth);
  return depth;
}

std::uint32_t depth_around(const Select& select, Place place) {
  return checked_depth(depth_of(select) + 2, place);
}

std::shared_ptr<Source> subquery_at(const Span& span, SelectPtr select, Alias alias,
                                    std::vector<Name> columns) {
  const std::uint32_t depth = depth_around(*select, span.place);
  return std::make_shared<Source>(
      Source{std::move(select), span.place, std::move(alias), std::move(columns), depth});
}

Join join_after(SourcePtr left, JoinKind kind) {
  refuse_join_word_as_alias(*left);
  return {kind, std::move(left)};
}

std::shared_ptr<Source> join_at(const Span& span, Join join, SourcePtr right) {
  join.right = std::move(right);
  const std::uint32_t below =
      std::max({join.left->depth, join.right->depth, join.on ? join.on->depth : 0});
  return std::make_shared<Source>(Source{
      .body = std::move(join), .place = span.place, .depth = checked_depth(below + 1, span.place)});
}

std::shared_ptr<Source> compound_of(const Span& span, SelectPtr first) {
  return combined(span, std::make_shared<Source>(Source{Compound(), span.place}),
                  SetOperation::union_all, std::move(first));
}

std::shared_ptr<Source> combined(const Span& span, std::shared_ptr<Source> compound,
                                 SetOperation operation, SelectPtr operand) {
  auto& [operations, operands] = std::get<Compound>(compound->body);
  if (operands.size() == limits::set_operands) {
    engine::fail_at(span.place, ErrorCode::limit_exceeded,
                    "UNION, INTERSECT and EXCEPT combine more than {} queries",
                    limits::set_operands);
  }
  compound->depth = std::max(compound->depth, depth_around(*operand, span.place));
  operations.push_back(operation);
  operands.push_back(std::move(operand));
  return compound;
}

std::unique_ptr<Select> all_of(SourcePtr source) {
  const SelectItem star{.name = {.place = source->place}};
  return std::make_unique<Select>(Select{.items = {star}, .from = std::move(source)});
}

}  // namespace regiondb::query
