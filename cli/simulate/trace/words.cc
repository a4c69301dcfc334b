#include "cli/simulate/trace/words.h"

#include <algorithm>
#include <array>

#include "cli/output/text.h"

namespace regiondb::cli::simulate {
namespace {

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
char upper(char byte) {
  return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
}
bool is_of_name(char byte) {
  return (upper(byte) >= 'A' && upper(byte) <= 'Z') || is_digit(byte) || byte == '_' ||
         (byte & 0x80) != 0;
}

std::size_t end_after(std::string_view sql, std::string_view closing, std::size_t from) {
  const std::size_t found = sql.find(closing, from);
  return found == std::string_view::npos ? sql.size() : found + closing.size();
}

std::size_t end_of_quotation(std::string_view sql, std::size_t start) {
  std::size_t end = start;
  while (end < sql.size() && sql[end] == sql[start])
    end = end_after(sql, sql.substr(start, 1), end + 1);
  return end;
}

std::size_t end_of_number(std::string_view sql) {
  std::size_t end = 1;
  const auto is_exponent_sign = [&] {
    return (sql[end] == '-' || sql[end] == '+') && upper(sql[end - 1]) == 'E';
  };
  while (end < sql.size() && (is_of_name(sql[end]) || sql[end] == '.' || is_exponent_sign())) ++end;
  return end;
}

Word first_word(std::string_view sql) {
  using enum Word::Kind;
  const char first = sql[0];
  const char second = sql.size() > 1 ? sql[1] : ' ';
  if (sql.starts_with("--") || sql.starts_with("//"))
    return {comment, sql.substr(0, end_after(sql, "\n", 2))};
  if (sql.starts_with("/*")) return {comment, sql.substr(0, end_after(sql, "*/", 2))};
  if (first == '"') return {quoted_name, sql.substr(0, end_of_quotation(sql, 0))};
  if (first == '\'') return {value, sql.substr(0, end_of_quotation(sql, 0))};
  if (upper(first) == 'X' && second == '\'')
    return {value, sql.substr(0, end_of_quotation(sql, 1))};
  if (is_digit(first) || (first == '.' && is_digit(second)))
    return {value, sql.substr(0, end_of_number(sql))};
  if (is_of_name(first)) return {name, {sql.begin(), std::ranges::find_if_not(sql, is_of_name)}};
  constexpr std::array<std::string_view, 6> pairs = {"<=", ">=", "<>", "!=", "==", "||"};
  return {symbol, sql.substr(0, std::ranges::count(pairs, sql.substr(0, 2)) > 0 ? 2 : 1)};
}

/// Whether the word belongs to the value after it, as a sign or a type does.
bool leads_value(const Words& words, std::size_t i) {
  if (i == 0 || i + 1 == words.size() || words[i + 1].kind != Word::Kind::value) return false;
  const Word& before = words[i - 1];
  const bool follows_operator = before.kind == Word::Kind::symbol
                                    ? !before.is(")")
                                    : before.is("AND") || before.is("BETWEEN");
  return words[i].is("DATE") || words[i].is("TIMESTAMP") || (words[i].is("-") && follows_operator);
}

bool stands_for_value(const Words& words, std::size_t i) {
  const Word& word = words[i];
  const bool is_test = i > 0 && (words[i - 1].is("IS") || words[i - 1].is("NOT"));
  return word.kind == Word::Kind::value || word.is("TRUE") || word.is("FALSE") ||
         (word.is("NULL") && !is_test);
}

}  // namespace

bool Word::is(std::string_view keyword) const {
  return std::ranges::equal(text, keyword, {}, upper);
}

std::string Word::as_name() const {
  if (kind != Kind::quoted_name) return fold_case(text);
  std::string name;
  for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '"' ? 2 : 1) name += text[i];
  return fold_case(name);
}

Words words_of(std::string_view sql) {
  Words words;
  for (;; sql.remove_prefix(words.back().text.size())) {
    sql.remove_prefix(std::min(sql.size(), sql.find_first_not_of(" \t\n\v\f\r")));
    if (sql.empty()) return words;
    words.push_back(first_word(sql));
  }
}

Words without_comments(Words words) {
  std::erase_if(words, [](const Word& word) { return word.kind == Word::Kind::comment; });
  return words;
}

std::string shape_of(const Words& words) {
  constexpr std::size_t most_characters = 400;
  std::string shape;
  for (std::size_t i = 0; i < words.size() && shape.size() <= 4 * most_characters; ++i) {
    const Word& word = words[i];
    if ((word.kind == Word::Kind::comment && !word.text.starts_with("/*+")) ||
        leads_value(words, i))
      continue;
    const bool is_call = word.is("(") && i > 0 && words[i - 1].text.end() == word.text.begin() &&
                         words[i - 1].kind == Word::Kind::name;
    const bool is_attached = word.is(",") || word.is(")") || word.is(".") || is_call ||
                             shape.ends_with('(') || shape.ends_with('.');
    if (!shape.empty() && !is_attached) shape += ' ';
    shape += stands_for_value(words, i) ? "?" : word.text;
    if (shape.ends_with("?, ?")) shape.resize(shape.size() - std::string_view(", ?").size());
    if (shape.ends_with("(?), (?)")) shape.resize(shape.size() - std::string_view(", (?)").size());
  }
  const std::string_view shown = first_characters(shape, most_characters);
  return shown.size() == shape.size() ? shape : std::string(shown) + "...";
}

}  // namespace regiondb::cli::simulate
