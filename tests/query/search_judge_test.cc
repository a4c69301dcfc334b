// SEARCH and SEARCH_SCORE, judged by a model that seeks words in strings.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <random>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

/// A row's two columns, as their words.
using Texts = std::array<Lines, 2>;

struct ModelSearch {
  std::string text;
  std::function<std::optional<double>(const Texts&)> score;
};

std::optional<double> model_phrase_score(const Lines& phrase, const Texts& texts) {
  const auto fits = [](const std::string& term, const std::string& word) {
    return term.ends_with('*') ? word.starts_with(term.substr(0, term.size() - 1)) : word == term;
  };
  double sum = 0;
  for (const Lines& words : texts) {
    double count = 0;
    for (auto word = words.begin(); words.end() - word >= std::ssize(phrase); ++word) {
      count += std::equal(phrase.begin(), phrase.end(), word, fits) ? 1 : 0;
    }
    sum += count / (count + 0.3 + 0.009 * static_cast<double>(words.size()));
  }
  return sum > 0 ? std::optional(sum * static_cast<double>(phrase.size())) : std::nullopt;
}

class SearchJudge : public SqlTest {
 protected:
  void SetUp() override {
    run("CREATE TABLE t (id INT PRIMARY KEY, title VARCHAR, body VARCHAR) SPLIT ON (20, 40)");
    run("CREATE SEARCH INDEX words ON t (title, body)");
  }

  static std::string spaced(const Lines& words) {
    return list_of(words.size(), " ", [&](std::size_t i) { return words[i]; });
  }

  /// The first of them are the commonest.
  Lines any_words(std::size_t count) {
    const Lines all = {"a", "ab", "b", "abc", "or", "ba", "not", "c", "é", "7", "cab", "d"};
    Lines words(count);
    for (std::string& word : words) word = all[random_() % (1 + random_() % all.size())];
    return words;
  }

  void write_any_row() {
    const auto id = static_cast<std::int64_t>(random_() % 60);
    if (random_() % 5 == 0) {
      rows_.erase(id);
      run("DELETE FROM t WHERE id = ?", {id});
      return;
    }
    const Texts& texts = rows_[id] = {any_words(random_() % 3), any_words(random_() % 14)};
    run("UPSERT INTO t VALUES (?, NULLIF(?, ''), ?)", {id, spaced(texts[0]), spaced(texts[1])});
  }

  ModelSearch any_phrase() {
    Lines phrase = any_words(1 + random_() % 3);
    for (std::string& term : phrase) term += random_() % 5 == 0 ? "*" : "";
    return {phrase.size() > 1 ? '"' + spaced(phrase) + '"' : phrase[0],
            std::bind_front(model_phrase_score, phrase)};
  }

  ModelSearch any_operand(int depth) {
    ModelSearch plain = depth > 0 && random_() % 3 == 0 ? any_search(depth - 1) : any_phrase();
    if (plain.text.starts_with(' ')) plain.text = "(" + plain.text + ")";
    if (random_() % 5 != 0) return plain;
    return {(random_() % 2 == 0 ? "-" : "NOT ") + plain.text, [plain](const Texts& texts) {
              return plain.score(texts) ? std::nullopt : std::optional(0.0);
            }};
  }

  /// Alternatives, each of some operands. Its text starts with a space.
  ModelSearch any_search(int depth) {
    std::vector<std::vector<ModelSearch>> alternatives(1 + random_() % 3);
    std::string text;
    for (std::vector<ModelSearch>& all : alternatives) {
      text += text.empty() ? "" : " OR";
      for (std::size_t left = 1 + random_() % 2; left > 0; --left) {
        text += !all.empty() && random_() % 4 == 0 ? " AND " : " ";
        text += all.emplace_back(any_operand(depth)).text;
      }
    }
    return {text, [alternatives](const Texts& texts) {
              std::optional<double> total;
              for (const std::vector<ModelSearch>& all : alternatives) {
                double sum = 0;
                for (const ModelSearch& operand : all) sum += operand.score(texts).value_or(NAN);
                if (!std::isnan(sum)) total = total.value_or(0) + sum;
              }
              return total;
            }};
  }

  void judge(const ModelSearch& search) {
    SCOPED_TRACE(search.text);
    const auto select = [&](std::string_view hint) {
      return run(fmt::format("SELECT /*+ {} */ id, SEARCH_SCORE(words, ?) FROM t "
                             "WHERE SEARCH(words, ?) ORDER BY id",
                             hint),
                 {search.text, search.text});
    };
    const Lines found = select("INDEX(t words)");
    EXPECT_EQ(found, select("NO_INDEX"));
    auto line = found.begin();
    for (const auto& [id, texts] : rows_) {
      const std::optional<double> score = search.score(texts);
      if (!score) continue;
      ASSERT_NE(line, found.end());
      ASSERT_EQ(std::stoll(*line), id);
      EXPECT_NEAR(std::stod(line->substr(line->find('|') + 1)), *score, 1e-9);
      ++line;
    }
    EXPECT_EQ(line, found.end());
  }

  std::mt19937 random_{5};
  std::map<std::int64_t, Texts> rows_;
};

TEST_F(SearchJudge, AgreesWithAModelThroughWritesAndInTransactions) {
  for (int row = 0; row < 80; ++row) write_any_row();
  for (int round = 0; round < 30; ++round) {
    const auto before = rows_;
    if (round % 3 != 0) run("BEGIN");
    for (int row = 0; row < 10; ++row) write_any_row();
    for (int search = 0; search < 10; ++search) judge(any_search(2));
    if (round % 3 != 0) run(round % 3 == 1 ? "COMMIT" : "ROLLBACK");
    if (round % 3 == 2) rows_ = before;
  }
}

TEST_F(SearchJudge, AnyTypingFindsTheSameWithAndWithoutTheIndex) {
  for (int row = 0; row < 40; ++row) write_any_row();
  const Lines keys = {"a", "b", "c", " ", " ", "\"", "(", ")", "-", "*", " OR ", " NOT ", "AND"};
  for (int round = 0; round < 200; ++round) {
    const std::string typed =
        list_of(random_() % 12, "", [&](std::size_t) { return keys[random_() % keys.size()]; });
    EXPECT_EQ(
        run("SELECT /*+ INDEX(t words) */ id FROM t WHERE SEARCH(words, ?) ORDER BY id", {typed}),
        run("SELECT /*+ NO_INDEX */ id FROM t WHERE SEARCH(words, ?) ORDER BY id", {typed}))
        << typed;
  }
}

TEST_F(SearchJudge, ReadsOnlyTheRarestWordOfEachAlternative) {
  run("INSERT INTO t VALUES " + list_of(500, ", ", [](std::size_t i) {
        return fmt::format("({0}, 'everywhere', 'common w{0}')", i);
      }));
  const std::string select =
      "SELECT id FROM t WHERE SEARCH(words, '\"common w7\" OR everywhere (w8 OR w9) -w9') ORDER BY "
      "id";
  EXPECT_EQ(run(select), (Lines{"7", "8"}));
  EXPECT_EQ(counter(select, "entries read"), 3U);
}

TEST_F(SearchJudge, APreparedSearchTakesTermsThatTheIndexCannotServe) {
  run("INSERT INTO t VALUES (1, 'tea', NULL), (2, NULL, NULL)");
  Statement search =
      session().prepare("SELECT /*+ INDEX(t words) */ id FROM t WHERE SEARCH(words, ?)").value();
  for (const auto& [terms, id] : {std::pair{"tea", "1"}, {"-tea", "2"}, {"tea", "1"}}) {
    EXPECT_EQ(read_all(search.execute({terms})).value(), Lines{id});
  }
}

TEST_F(SearchJudge, ATypedScanTakesOperatorsOnRequest) {
  run("INSERT INTO t VALUES (1, 'green tea', NULL)");
  const Table table = store().table("t").value();
  Scan scan{.index = "words", .match = "tea OR coffee"};
  EXPECT_EQ(table.scan(scan).value().next().value(), nullptr);
  scan.match_has_operators = true;
  EXPECT_NE(table.scan(scan).value().next().value(), nullptr);
  scan.match = "-coffee";
  EXPECT_EQ(table.scan(scan).error().code, ErrorCode::invalid_argument);
}

TEST_F(SearchJudge, ATransactionConflictsWithWordsThatOnlyChangePlaces) {
  run("INSERT INTO t VALUES (1, 'tea green', NULL)");
  run("BEGIN");
  EXPECT_EQ(run("SELECT /*+ INDEX(t words) */ id FROM t WHERE SEARCH(words, '\"green tea\"')"),
            Lines{});
  run("INSERT INTO t VALUES (2, 'none', NULL)");
  Session(store()).execute("UPDATE t SET title = 'green tea' WHERE id = 1").value();
  EXPECT_EQ(attempt("COMMIT").error().code, ErrorCode::conflict);
}

}  // namespace
}  // namespace regiondb::test
