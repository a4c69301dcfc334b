// The text comes from a search box, often half typed, so nothing in it is a syntax error: the end
// closes what is open, and an operator or bracket with nothing to work on is passed over.

#include "engine/value/search_query.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <string>
#include <utility>

#include "engine/failure.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

/// Operands with no words drop out, and a lone one stands for the whole.
SearchQuery joined_query(SearchQuery::Kind kind, std::vector<SearchQuery> operands) {
  std::erase_if(operands, [](const SearchQuery& x) { return x.finds_nothing(); });
  if (operands.empty()) return {};
  if (operands.size() == 1) return std::move(operands.front());
  return {.kind = kind, .operands = std::move(operands)};
}

SearchQuery joined_words(SearchQuery::Kind kind, std::string_view text) {
  std::vector<SearchQuery> words;
  for (SearchTerm& term : search_terms(text)) {
    words.push_back({SearchQuery::Kind::word, std::move(term)});
  }
  return joined_query(kind, std::move(words));
}

SearchQuery negated_query(SearchQuery query) {
  if (query.finds_nothing()) return query;
  SearchQuery negation{SearchQuery::Kind::negation};
  negation.operands.push_back(std::move(query));
  return negation;
}

/// With ASCII's space, quote and brackets for all that keyboards put in their place.
std::string with_plain_operators(std::string_view text) {
  constexpr std::u32string_view quotes = U"\u201c\u201d\u201e\u201f\u00ab\u00bb\u300c\u300d\uff02";
  std::string plain;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    const auto character = static_cast<char32_t>(take_code_point(text, end));
    if (quotes.find(character) != std::u32string_view::npos) {
      plain += '"';
    } else if (character == U'\uff08' || character == U'\uff09') {
      plain += character == U'\uff08' ? '(' : ')';
    } else if (u_isUWhiteSpace(static_cast<UChar32>(character)) != 0) {
      plain += ' ';
    } else {
      plain += text.substr(start, end - start);
    }
  }
  return plain;
}

class SearchParser {
 public:
  explicit SearchParser(std::string_view text) : rest_(text) {}

  /// Up to the bracket that closes `depth`, or the end.
  SearchQuery take_alternatives(std::size_t depth) {
    if (depth > limits::nesting) {
      fail(ErrorCode::limit_exceeded, "a search has more than {} levels of brackets",
           limits::nesting);
    }
    std::vector<SearchQuery> alternatives;
    std::vector<SearchQuery> required;
    const auto end_alternative = [&] {
      alternatives.push_back(joined_query(SearchQuery::Kind::all, std::exchange(required, {})));
    };
    bool negates = false;
    while (!rest_.empty() && (depth == 0 || !take(")"))) {
      if (take_operator("OR")) {
        end_alternative();
        negates = false;
      } else if (take_operator("NOT") || take_minus()) {
        negates = !negates;
      } else if (!take(" ") && !take(")") && !take_operator("AND")) {
        SearchQuery operand = take_operand(depth);
        if (std::exchange(negates, false)) operand = negated_query(std::move(operand));
        required.push_back(std::move(operand));
      }
    }
    end_alternative();
    return joined_query(SearchQuery::Kind::any, std::move(alternatives));
  }

 private:
  static constexpr std::string_view breaks = " \"()";

  SearchQuery take_operand(std::size_t depth) {
    if (take("(")) return take_alternatives(depth + 1);
    if (!take("\"")) return joined_words(SearchQuery::Kind::all, take_up_to(breaks));
    std::string phrase(take_up_to("\""));
    if (take("\"") && take("*")) phrase += '*';
    return joined_words(SearchQuery::Kind::phrase, phrase);
  }

  bool take(std::string_view sign) {
    const bool found = rest_.starts_with(sign);
    if (found) rest_.remove_prefix(sign.size());
    return found;
  }

  bool take_operator(std::string_view word) {
    return rest_.substr(0, rest_.find_first_of(breaks)) == word && take(word);
  }

  /// Not a dash between spaces, or the `--` of an option.
  bool take_minus() { return !rest_.starts_with("- ") && !rest_.starts_with("--") && take("-"); }

  std::string_view take_up_to(std::string_view ends) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace

std::shared_ptr<const SearchQuery> SearchQuery::parse(std::string_view text) {
  if (text.size() > limits::search_bytes) {
    fail(ErrorCode::limit_exceeded, "a search has more than {} bytes", limits::search_bytes);
  }
  // A statement asks again for each row.
  thread_local std::pair<std::string, std::shared_ptr<const SearchQuery>> last;
  if (!last.second || last.first != text) {
    const std::string plain = with_plain_operators(text);
    last = {std::string(text),
            std::make_shared<const SearchQuery>(SearchParser(plain).take_alternatives(0))};
  }
  return last.second;
}

std::shared_ptr<const SearchQuery> SearchQuery::of(std::string_view text, bool has_operators) {
  return has_operators ? parse(text)
                       : std::make_shared<const SearchQuery>(joined_words(Kind::all, text));
}

bool SearchQuery::requires_word() const {
  if (kind == Kind::all) return std::ranges::any_of(operands, &SearchQuery::requires_word);
  return kind != Kind::negation && std::ranges::all_of(operands, &SearchQuery::requires_word);
}

}  // namespace regiondb::engine
