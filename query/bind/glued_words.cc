#include "query/bind/glued_words.h"

#include <algorithm>
#include <string_view>

#include "engine/names.h"
#include "engine/value/text.h"
#include "query/schema/names.h"

namespace regiondb::query {
namespace {

/// Fails if `word` is `keyword` and then something that `can_follow` it.
template <typename Test>
void refuse_if_glued(std::string_view word, Place place, std::string_view keyword,
                     const Test& can_follow) {
  if (word.size() <= keyword.size() ||
      !std::ranges::equal(word.substr(0, keyword.size()), keyword, {}, engine::ascii_lower,
                          engine::ascii_lower)) {
    return;
  }
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string_view rest = word.substr(keyword.size());
  if (rest.starts_with(no_break_space)) rest.remove_prefix(no_break_space.size());
  if (rest.starts_with('_') && !can_follow(rest)) rest.remove_prefix(1);
  if (rest.empty() || !can_follow(rest)) return;
  engine::fail_at(place, ErrorCode::syntax,
                  "unexpected {}; did you mean {} {}? As an alias it needs AS", word, keyword,
                  rest);
}

}  // namespace

void refuse_glued_clause(const Alias& alias, const Relation& relation) {
  const auto& [word, place, form] = alias;
  if (form != Alias::Form::bare_word) return;
  const auto is_count = [](std::string_view rest) {
    return std::ranges::all_of(rest, engine::is_ascii_digit);
  };
  const auto is_condition = [&](std::string_view rest) {
    return engine::same_name(rest, "FALSE") ||
           std::ranges::any_of(relation.visible(), [&](const Column& column) {
             return column.type == Type::boolean() && engine::same_name(column.name, rest);
           });
  };
  refuse_if_glued(word, place, "LIMIT", is_count);
  refuse_if_glued(word, place, "OFFSET", is_count);
  refuse_if_glued(word, place, "WHERE", is_condition);
}

void refuse_glued_from(const Select& subquery, const Context& context) {
  const SelectItem& last = subquery.items.back();
  if (subquery.from || last.alias_form != Alias::Form::bare_word) return;
  refuse_if_glued(last.name.text, last.name.place, "FROM", [&](std::string_view rest) {
    return is_taken(meant_name({std::string(rest)}, context), context.store());
  });
}

}  // namespace regiondb::query
