#include "query/syntax/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>
#include <utility>

#include "engine/names.h"
#include "engine/value/text.h"
#include "generated/grammar.h"
#include "query/syntax/scanner.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

using Token = Grammar::token;

/// SQL that we lack, by the token or two at which the grammar stops.
constexpr auto lacking_features = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ARRAY", "arrays"},
    {"[", "arrays"},
    {"INTERSECT ALL", "INTERSECT ALL and EXCEPT ALL"},
    {"EXCEPT ALL", "INTERSECT ALL and EXCEPT ALL"},
    {"NATURAL", "NATURAL joins"},
    {"OVER (", "window functions"},
    {"FUNCTION", "user-defined functions"},
    {"TRIGGER", "triggers"},
    {"REFERENCES", "foreign keys"},
    {"TABLESAMPLE (", "table samples"},
    {"SAVEPOINT", "savepoints"},
    {"ROLLBACK TO", "savepoints"},
});

std::string ascii_upper_case(std::string_view word) {
  std::string upper(word);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

std::string_view spelling_of(int token) {
  return Grammar::symbol_name(static_cast<Grammar::symbol_kind_type>(token));
}

/// Of a keyword or a symbol.
int token_spelled(std::string_view text, int otherwise) {
  static const auto tokens = [] {
    std::unordered_map<std::string_view, int> all{{"!=", Token::TOKEN_NOT_EQUAL},
                                                  {"==", Token::TOKEN_EQUAL}};
    for (int token = Token::TOKEN_OPEN; token < Grammar::YYNTOKENS; ++token) {
      all.emplace(spelling_of(token), token);
    }
    return all;
  }();
  const auto found = tokens.find(ascii_upper_case(text));
  return found != tokens.end() ? found->second : otherwise;
}

int token_of(Lexeme lexeme, const Span& span) {
  switch (lexeme) {
    case Lexeme::end:
      return Token::TOKEN_YYEOF;
    case Lexeme::hint:
      return Token::TOKEN_HINT;
    case Lexeme::word:
      return token_spelled(span.text, Token::TOKEN_WORD);
    case Lexeme::quoted_name:
      return Token::TOKEN_QUOTED_NAME;
    case Lexeme::number:
      return Token::TOKEN_NUMBER;
    case Lexeme::text:
      return Token::TOKEN_TEXT;
    case Lexeme::bytes:
      return Token::TOKEN_BYTES;
    case Lexeme::parameter:
      return Token::TOKEN_QUESTION;
    case Lexeme::bad_number:
      engine::fail_at(span.place, ErrorCode::syntax, "a number is malformed");
    case Lexeme::unterminated:
      engine::fail_at(span.place, ErrorCode::syntax, "{} is never closed",
                      span.text.starts_with('/') ? "a comment" : "a quotation");
    default:
      return token_spelled(span.text, Token::TOKEN_YYUNDEF);
  }
}

/// Takes the next lexeme that is not blank.
std::string_view take_word(std::string_view& rest) {
  for (std::string_view before = rest;; before = rest) {
    const Lexeme lexeme = take_lexeme(rest);
    if (lexeme != Lexeme::blank && lexeme != Lexeme::hint)
      return before.substr(0, before.size() - rest.size());
  }
}

/// If a phrase starts with the word and goes on in `rest`, takes the remainder of it.
std::optional<int> take_phrase(std::string_view word, std::string_view& rest) {
  static const auto phrases = [] {
    std::vector<int> all;
    for (int token = Token::TOKEN_ADD; token < Grammar::YYNTOKENS; ++token) {
      if (spelling_of(token).find(' ') != std::string_view::npos) all.push_back(token);
    }
    return all;
  }();
  for (const int token : phrases) {
    std::string_view wanted = spelling_of(token);
    std::string_view ahead = rest;
    bool matches = engine::same_name(take_word(wanted), word);
    while (matches && !wanted.empty())
      matches = engine::same_name(take_word(wanted), take_word(ahead));
    if (!matches) continue;
    rest = ahead;
    return token;
  }
  return std::nullopt;
}

bool is_punctuation(std::string_view word) {
  return word.empty() || (word.size() == 1 &&
                          std::ispunct(static_cast<unsigned char>(word[0])) != 0 && word != "_");
}

/// Whether `name [(names)] AS (` comes next, which follows no name.
bool starts_named_query(std::string_view rest) {
  if (is_punctuation(take_word(rest))) return false;
  std::string_view word = take_word(rest);
  if (word == "(") {
    for (word = ","; word == ","; word = take_word(rest)) {
      if (is_punctuation(take_word(rest))) return false;
    }
    word = word == ")" ? take_word(rest) : "";
  }
  return engine::same_name(word, "AS") && take_word(rest) == "(";
}

bool can_follow_alias(std::string_view word) {
  constexpr std::array followers = {"",      ",",         ";",      ")",     "FROM",   "WHERE",
                                    "GROUP", "HAVING",    "ORDER",  "LIMIT", "OFFSET", "FETCH",
                                    "UNION", "INTERSECT", "EXCEPT", "ON"};
  return std::ranges::any_of(followers, [&](const char* x) { return engine::same_name(word, x); });
}

bool can_end_operand(int token) {
  return token == Token::TOKEN_WORD || token == Token::TOKEN_QUOTED_NAME ||
         token == Token::TOKEN_NUMBER || token == Token::TOKEN_CLOSE ||
         token == Token::TOKEN_QUESTION || token >= Token::TOKEN_ADD;
}

/// Such as `//2 WHERE id = 1`: arithmetic and a clause, behind an operator that was struck twice.
bool hides_a_clause(std::string_view blank) {
  if (!blank.starts_with("--") && !blank.starts_with("//")) return false;
  if (blank.size() == 2 || !engine::is_ascii_digit(blank[2])) return false;
  const std::string upper = ascii_upper_case(blank);
  return std::ranges::any_of(std::array{" WHERE ", " AND ", " LIMIT "}, [&](const char* word) {
    return upper.find(word) != std::string::npos;
  });
}

std::string shown_token(int token, std::string_view text) {
  constexpr std::size_t shown_characters = 40;
  if (token == Token::TOKEN_YYEOF) return "end of statement";
  if (text[0] >= 0 && text[0] < ' ') return fmt::format("byte {}", engine::to_hex(text));
  const std::string_view start = engine::characters(text, 0, shown_characters);
  return fmt::format("{}{}", start, start.size() < text.size() ? "..." : "");
}

std::string expectation(const std::vector<int>& expected) {
  const auto has = [&](int token) { return std::ranges::count(expected, token) > 0; };
  if (has(Token::TOKEN_NUMBER) && has(Token::TOKEN_CASE)) return "; expected an expression";
  constexpr std::size_t most_shown = 6;
  std::vector<std::string> shown;
  for (const int token : expected) {
    // Where a name may stand, so may most keywords.
    const bool is_name = token == Token::TOKEN_QUOTED_NAME || token >= Token::TOKEN_ADD;
    if (is_name && has(Token::TOKEN_QUOTED_NAME)) continue;
    const bool is_symbol = token >= Token::TOKEN_OPEN && token < Token::TOKEN_ALL;
    shown.emplace_back(is_symbol ? fmt::format("\"{}\"", spelling_of(token)) : spelling_of(token));
  }
  if (shown.empty() || shown.size() > most_shown) return "";
  std::string text = "; expected " + shown[0];
  for (std::size_t i = 1; i < shown.size(); ++i) {
    text += (i + 1 == shown.size() ? " or " : ", ") + shown[i];
  }
  return text;
}

}  // namespace

Tokens::Tokens(std::string_view sql) {
  if (sql.size() > limits::statement_bytes) {
    engine::fail(ErrorCode::limit_exceeded, "a statement has more than {} bytes",
                 limits::statement_bytes);
  }
  if (sql.starts_with(byte_order_mark)) sql.remove_prefix(byte_order_mark.size());
  rest_ = sql_ = sql;
}

int Tokens::next(Span& span) {
  const bool takes_hint = last_token_ == Token::TOKEN_SELECT ||
                          last_token_ == Token::TOKEN_UPDATE || last_token_ == Token::TOKEN_DELETE;
  changes_rows_ |= last_token_ == Token::TOKEN_UPDATE || last_token_ == Token::TOKEN_DELETE;
  bool touches_operand = can_end_operand(last_token_);
  Lexeme lexeme = Lexeme::blank;
  std::optional<int> phrase;
  while (lexeme == Lexeme::blank || (lexeme == Lexeme::hint && !takes_hint)) {
    span = {rest_, place_};
    lexeme = take_lexeme(rest_);
    if (lexeme == Lexeme::word)
      phrase = take_phrase(span.text.substr(0, span.text.size() - rest_.size()), rest_);
    span.text.remove_suffix(rest_.size());
    for (const char byte : span.text) advance(place_, byte);
    if (std::exchange(touches_operand, false) && changes_rows_ && hides_a_clause(span.text)) {
      engine::fail_at(span.place, ErrorCode::syntax,
                      "{} would make a comment of the rest of the line; if it is one, put a space "
                      "before it",
                      span.text.substr(0, 2));
    }
  }
  if (!engine::is_utf8(span.text)) {
    engine::fail_at(span.place, ErrorCode::syntax, "the statement is not UTF-8");
  }
  before_last_ = std::exchange(last_, span);
  token_before_last_ =
      std::exchange(last_token_, phrase ? *phrase : in_context(token_of(lexeme, span)));
  const bool is_term = lexeme != Lexeme::end && last_token_ != Token::TOKEN_COMMA &&
                       last_token_ != Token::TOKEN_CLOSE && last_token_ != Token::TOKEN_SEMICOLON;
  if (is_term && ++terms_ > limits::terms) {
    engine::fail_at(span.place, ErrorCode::limit_exceeded, "a statement has more than {} terms",
                    limits::terms);
  }
  return last_token_;
}

int Tokens::in_context(int token) {
  has_join_ |= token == Token::TOKEN_JOIN;
  std::string_view ahead = rest_;
  if (token == Token::TOKEN_ILIKE && can_follow_alias(take_word(ahead))) return Token::TOKEN_WORD;
  if (token == Token::TOKEN_USING)
    return has_join_ && take_word(ahead) == "(" ? token : Token::TOKEN_WORD;
  if (token != Token::TOKEN_WITH || starts_named_query(ahead)) return token;
  if (engine::same_name(take_word(ahead), "RECURSIVE") && starts_named_query(ahead)) {
    engine::fail_at(last_.place, ErrorCode::unsupported, "recursive queries are not supported");
  }
  return Token::TOKEN_WORD;
}

void Tokens::refuse(const std::vector<int>& expected) const {
  const Place place = last_.place;
  const std::string last = ascii_upper_case(last_.text);
  const std::string last_two = ascii_upper_case(before_last_.text) + " " + last;
  for (const auto& [phrase, feature] : lacking_features) {
    if (phrase == last || phrase == last_two) {
      engine::fail_at(place, ErrorCode::unsupported, "{} are not supported", feature);
    }
  }
  if (token_before_last_ == Token::TOKEN_SEMICOLON) {
    engine::fail_at(place, ErrorCode::syntax, "only one statement can be run at a time");
  }
  std::vector<std::string> keywords;
  for (const int token : expected) {
    if (token >= Token::TOKEN_ALL) keywords.emplace_back(spelling_of(token));
  }
  std::string advice;
  if (last_token_ == Token::TOKEN_WORD) advice = engine::suggestion(last, keywords);
  if (advice.empty() && token_before_last_ == Token::TOKEN_WORD) {
    // A misspelt keyword may have passed for an alias.
    advice = engine::suggestion(before_last_.text, keywords);
  }
  if (advice.empty()) advice = expectation(expected);
  engine::fail_at(place, ErrorCode::syntax, "unexpected {}{}", shown_token(last_token_, last_.text),
                  advice);
}

std::vector<std::string_view> grammar_keywords() {
  std::vector<std::string_view> keywords;
  for (int token = Token::TOKEN_ALL; token < Grammar::YYNTOKENS; ++token) {
    for (std::string_view rest = spelling_of(token); !rest.empty();) {
      if (const std::string_view word = take_word(rest); word.size() > 1) keywords.push_back(word);
    }
  }
  return keywords;
}

}  // namespace regiondb::query
