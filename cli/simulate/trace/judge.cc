#include "cli/simulate/trace/judge.h"

#include <algorithm>
#include <functional>

#include "cli/simulate/random.h"

namespace regiondb::cli::simulate {
namespace {

bool has_any(const Words& code, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(code, [&](const Word& word) {
    return std::ranges::any_of(keywords,
                               [&](std::string_view keyword) { return word.is(keyword); });
  });
}

bool has_limit(const Word& word) {
  return word.is("LIMIT") || word.is("FETCH") || word.is("OFFSET");
}

bool has_limit_in_subquery(const Words& code) {
  int depth = 0;
  return std::ranges::any_of(code, [&](const Word& word) {
    depth += word.is("(") ? 1 : word.is(")") ? -1 : 0;
    return depth > 0 && has_limit(word);
  });
}

}  // namespace

void Answer::add(const Row& row) {
  std::uint64_t hash = 0;
  for (const Value& value : row.values())
    hash = Random(hash, std::hash<std::string>()(value.to_sql())).next();
  digest += hash;
  ++rows;
}

void judge(const Words& code, std::uint32_t line, std::span<const Answer> answers,
           Agreement& agreement) {
  if (code.empty()) return;
  const Word& verb = code.front();
  const bool is_query = verb.is("SELECT") || verb.is("WITH") || verb.is("(");
  const bool writes_rows = verb.is("INSERT") || verb.is("UPSERT") || verb.is("UPDATE") ||
                           verb.is("DELETE") ||
                           (verb.is("EXPLAIN") && code.size() > 2 && code[1].is("ANALYZE") &&
                            has_any({code[2]}, {"INSERT", "UPSERT", "UPDATE", "DELETE"}));
  const auto all_share = [&](auto field) {
    return std::ranges::adjacent_find(answers, std::not_equal_to(), field) == answers.end();
  };
  const bool is_same = all_share(std::identity());
  const bool is_limited = std::ranges::any_of(code, has_limit);
  // Times differ by microseconds between runs, and sequences number rows as they come.
  const bool is_loose = has_limit_in_subquery(code) ||
                        has_any(code, {"ROW_TIME", "PHOENIX_ROW_TIMESTAMP", "SYSTEM_TIME", "NOW",
                                       "CURRENT_TIME", "RAND", "NEXT"});

  // A run without a unique or search index fails where others do not, or the other way round.
  const bool picks_rows = (is_limited || is_loose) &&
                          std::ranges::any_of(answers, [](const Answer& x) { return x.rows > 0; });
  const bool truncates_region =
      verb.is("ALTER") && has_any(code, {"TRUNCATE"}) && has_any(code, {"REGION"});
  const bool may_part =
      truncates_region || (writes_rows && (picks_rows || !all_share(&Answer::failed)));
  if (may_part && agreement.parted_at_line == 0) agreement.parted_at_line = line;
  if (!is_query && (!writes_rows || verb.is("EXPLAIN"))) return;

  // Which of several ties a LIMIT takes is open even after an ORDER BY; how many rows it gives is
  // not.
  const bool is_open =
      is_loose || !all_share(&Answer::failed) || (is_limited && all_share(&Answer::rows));
  if (is_same) {
    ++agreement.same;
  } else if (is_open || agreement.parted_at_line != 0) {
    ++agreement.excused;
  } else if (agreement.different++ == 0) {
    agreement.first_different_line = line;
  }
}

}  // namespace regiondb::cli::simulate
