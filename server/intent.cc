#include "server/intent.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "regiondb/limits.h"
#include "server/fault.h"
#include "server/settings.h"

namespace regiondb::server {
namespace {

/// Reads a statement from its start. A copy can look ahead.
class Words {
 public:
  /// Thrown at a quotation or comment that never ends.
  struct Unclosed {};

  explicit Words(std::string_view text) : rest_(text) { skip_blanks(); }

  /// A quotation's contents, a word or number in lower case, or one other byte. Empty at the end.
  std::string next() {
    std::string word;
    if (at_quotation()) {
      word = take_quotation();
    } else if (!rest_.empty()) {
      word = rest_.substr(0, word_length());
      rest_.remove_prefix(word.size());
      boost::to_lower(word, std::locale::classic());
    }
    skip_blanks();
    return word;
  }

  /// Takes all of the phrase, or nothing.
  bool take(std::string_view phrase) {
    Words ahead = *this;
    for (Words wanted(phrase); !wanted.rest_.empty();) {
      if (ahead.at_quotation() || ahead.next() != wanted.next()) return false;
    }
    *this = ahead;
    return true;
  }

  std::string_view take_rest() { return std::exchange(rest_, {}); }

  bool at_end() {
    while (rest_.starts_with(';')) next();
    return rest_.empty();
  }

 private:
  [[nodiscard]] bool at_quotation() const {
    return rest_.starts_with('\'') || rest_.starts_with('"');
  }

  /// A number may have a sign, and a name may have dots.
  [[nodiscard]] std::size_t word_length() const {
    const auto at = [&](std::size_t i) { return i < rest_.size() ? rest_[i] & 0xFF : 0; };
    std::size_t length = at(0) == '-' ? 1 : 0;
    while (std::isalnum(at(length)) != 0 || at(length) == '_' || at(length) >= 0x80 ||
           (at(length) == '.' && std::isalpha(at(length + 1)) != 0))
      ++length;
    return std::max<std::size_t>(length, 1);
  }

  std::string take_quotation() {
    const char quote = rest_[0];
    for (std::string contents;; contents += quote) {
      const std::size_t end = rest_.find(quote, 1);
      if (end == std::string_view::npos) throw Unclosed();
      contents += rest_.substr(1, end - 1);
      rest_.remove_prefix(end + 1);
      if (!rest_.starts_with(quote)) return contents;
    }
  }

  void skip_blanks() {
    for (std::size_t length = 1; length > 0; rest_.remove_prefix(std::min(length, rest_.size()))) {
      if (rest_.starts_with("--") || rest_.starts_with("//")) {
        length = rest_.find('\n');
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) throw Unclosed();
        length = end + 2;
      } else {
        length = rest_.empty() ? 0 : rest_.find_first_not_of(" \t\r\n\f\v");
      }
    }
  }

  std::string_view rest_;
};

/// Of modes or values. What is left makes the statement a syntax error.
constexpr int most_listed = 16;

/// Whether they ask for READ ONLY. Serializable is as strict as any level.
bool take_transaction_modes(Words& words) {
  constexpr std::array passed_over = {"isolation level serializable",
                                      "isolation level repeatable read",
                                      "isolation level read committed",
                                      "isolation level read uncommitted",
                                      "deferrable",
                                      "not deferrable",
                                      ","};
  bool read_only = false;
  for (int taken = 0; taken < most_listed; ++taken) {
    if (words.take("read only")) {
      read_only = true;
    } else if (words.take("read write")) {
      read_only = false;
    } else if (std::ranges::none_of(passed_over, [&](auto mode) { return words.take(mode); })) {
      break;
    }
  }
  return read_only;
}

std::optional<Intent> control_intent(std::string_view verb, Words& words) {
  if (!words.take("transaction")) words.take("work");
  if (verb == "end") return Intent{Intent::Kind::respelled, "COMMIT", "", "COMMIT"};
  if (verb == "abort") return Intent{Intent::Kind::respelled, "ROLLBACK", "", "ROLLBACK"};
  return Intent{Intent::Kind::respelled, "BEGIN", "",
                take_transaction_modes(words) ? "BEGIN READ ONLY" : "BEGIN"};
}

std::optional<Intent> set_intent(Words& words) {
  if (words.take("transaction") || words.take("session characteristics as transaction")) {
    if (take_transaction_modes(words))
      refuse(ErrorCode::unsupported, "SET cannot make transactions read-only; use BEGIN READ ONLY");
    return Intent{Intent::Kind::set, "SET", "transaction_isolation"};
  }
  if (!words.take("session")) words.take("local");
  Intent intent{Intent::Kind::set, "SET"};
  if (words.take("time zone")) {
    intent.name = "timezone";
  } else if (words.take("names")) {
    intent.name = "client_encoding";
  } else {
    intent.name = words.next();
    if (!words.take("to") && !words.take("=")) return std::nullopt;
  }
  if (words.take("default")) return Intent{Intent::Kind::reset, "SET", intent.name};
  intent.value = words.next();
  for (int taken = 0; taken < most_listed && words.take(","); ++taken)
    intent.value += ", " + words.next();
  return intent;
}

std::optional<Intent> show_intent(Words& words) {
  const std::string name = words.take("transaction isolation level") ? "transaction_isolation"
                           : words.take("time zone")                 ? "timezone"
                                                                     : words.next();
  if (!Settings::has(name)) return std::nullopt;
  return Intent{Intent::Kind::show, "SHOW", name};
}

std::optional<Intent> function_intent(Words& words) {
  if (words.take("current_user")) return Intent{Intent::Kind::function, "SELECT", "current_user"};
  constexpr std::string_view schema = "pg_catalog.";
  std::string name = words.next();
  if (name.starts_with(schema)) name.erase(0, schema.size());
  const bool is_known = name == "version" || name == "current_database" || name == "pg_backend_pid";
  if (!is_known || !words.take("()")) return std::nullopt;
  return Intent{Intent::Kind::function, "SELECT", name};
}

std::optional<Intent> prepare_intent(Words& words) {
  Intent intent{Intent::Kind::prepare, "PREPARE", words.next()};
  if (words.take("(")) {
    do {
      std::string& type = intent.types.emplace_back(words.next());
      // A parameter keeps the length or scale of its value.
      if (words.take("(")) {
        while (!words.at_end() && words.next() != ")") continue;
      }
      if (type == "double") words.take("precision");
    } while (words.take(",") && intent.types.size() < limits::columns);
    if (!words.take(")")) return std::nullopt;
  }
  if (!words.take("as")) return std::nullopt;
  intent.value = words.take_rest();
  return intent;
}

std::optional<Intent> execute_intent(Words& words) {
  Intent intent{Intent::Kind::execute, "EXECUTE", words.next()};
  if (!words.take("(")) return intent;
  const std::string_view rest = words.take_rest();
  const std::size_t close = rest.rfind(')');
  if (close == std::string_view::npos) return std::nullopt;
  intent.value = rest.substr(0, close);
  words = Words(rest.substr(close + 1));
  return intent;
}

std::optional<Intent> driver_intent(std::string_view verb, Words& words) {
  if (verb == "prepare") return prepare_intent(words);
  if (verb == "execute") return execute_intent(words);
  if (verb == "begin" || verb == "start" || verb == "end" || verb == "abort")
    return control_intent(verb, words);
  if (verb == "set") return set_intent(words);
  if (verb == "show") return show_intent(words);
  if (verb == "select") return function_intent(words);
  if (verb == "reset") return Intent{Intent::Kind::reset, "RESET", words.next()};
  if (verb == "discard" && words.take("all")) return Intent{Intent::Kind::discard, "DISCARD ALL"};
  if (verb != "deallocate") return std::nullopt;
  words.take("prepare");
  if (words.take("all")) return Intent{Intent::Kind::deallocate, "DEALLOCATE ALL"};
  const std::string name = words.next();
  if (name.empty()) return std::nullopt;
  return Intent{Intent::Kind::deallocate, "DEALLOCATE", name};
}

std::string tag_of(std::string verb, Words words) {
  if (verb == "upsert") return "INSERT";
  if (verb == "with" || verb == "(") return "SELECT";
  if (verb == "create" || verb == "alter" || verb == "drop" || verb == "truncate") {
    constexpr std::array objects = {"table", "index", "view", "sequence", "schema"};
    // Such as the LOCAL and UNIQUE before INDEX.
    constexpr int most_adjectives = 3;
    for (int i = 0; i <= most_adjectives; ++i) {
      const std::string word = words.next();
      if (std::ranges::count(objects, word) == 0) continue;
      verb += ' ' + word;
      break;
    }
  }
  return boost::to_upper_copy(verb, std::locale::classic());
}

}  // namespace

bool is_admin_request(std::string_view text) { return text.starts_with("REGIONDB "); }

Intent intent_of(std::string_view text) {
  if (is_admin_request(text)) return {Intent::Kind::admin, "REGIONDB"};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  try {
    Words words(text);
    if (words.at_end()) return {Intent::Kind::empty};
    const std::string verb = words.next();
    Words rest = words;
    if (auto intent = driver_intent(verb, rest); intent && rest.at_end()) return *intent;
    return {Intent::Kind::sql, tag_of(verb, words)};
  } catch (const Words::Unclosed&) {
    // The SQL parser says where.
    return {Intent::Kind::sql};
  }
}

}  // namespace regiondb::server
