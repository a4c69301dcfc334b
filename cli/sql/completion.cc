#include "cli/sql/completion.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "cli/output/text.h"
#include "regiondb/session.h"

namespace regiondb::cli {
namespace {

bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// An open quoted name, or else a word.
std::string_view last_word(std::string_view line) {
  if (std::ranges::count(line, '"') % 2 == 1) return line.substr(line.rfind('"'));
  const auto start = std::find_if_not(line.rbegin(), line.rend(), is_word_byte).base();
  return {start, line.end()};
}

std::vector<std::string> names_in(Backend& store, bool as_tenant) {
  std::vector<std::string> names;
  for (const Schema& schema : store.schemas()) {
    const TableSpec& spec = schema.table;
    // SQL spells `schema.table` as two names.
    const std::size_t dot = spec.name.find('.');
    names.push_back(spec.name.substr(0, dot));
    if (dot != std::string::npos) names.push_back(spec.name.substr(dot + 1));
    for (const Column& column : spec.columns) {
      const bool hidden = (spec.hides_key || (as_tenant && spec.multi_tenant)) &&
                          column.name == spec.key.front().name;
      if (!hidden) names.push_back(column.name);
    }
    for (const IndexInfo& index : schema.indexes) names.push_back(index.spec.name);
  }
  return names;
}

std::string in_double_quotes(std::string_view name) {
  std::string text = "\"";
  for (const char byte : name) text.append(byte == '"' ? 2 : 1, byte);
  return text + '"';
}

}  // namespace

LineEditor::Completions complete_sql(Backend& store, bool as_tenant, std::string_view line) {
  const std::string_view typed = last_word(line);
  if (typed.empty() || std::ranges::count(line, '\'') % 2 == 1) return {};
  const bool quoted = typed.front() == '"';
  const std::string start = fold_case(typed.substr(quoted ? 1 : 0));

  std::map<std::string, std::string> spellings;
  for (const std::string& name : names_in(store, as_tenant)) {
    const std::string folded = fold_case(name);
    if (name.empty() || !folded.starts_with(start)) continue;
    const bool plain = std::ranges::all_of(name, is_word_byte) && (name[0] < '0' || name[0] > '9');
    spellings.emplace(folded, plain && !quoted ? name : in_double_quotes(name));
  }
  for (const std::string_view keyword : Script::keywords()) {
    const std::string folded = fold_case(keyword);
    if (!quoted && folded.starts_with(start)) {
      spellings.emplace(folded, typed == start ? folded : std::string(keyword));
    }
  }

  LineEditor::Completions completions{typed.size()};
  for (const auto& [folded, spelling] : spellings) completions.words.push_back(spelling);
  return completions;
}

}  // namespace regiondb::cli
