// Which words find which texts, and a search index judged by a scan of the IEEE's addresses.

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <random>
#include <set>

#include "engine/value/words.h"
#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

using Words = std::set<std::string>;

/// All that release 1 indexed.
Words icu_words(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::BreakIterator> breaker(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  breaker->setText(wide);
  Words words;
  for (int start = 0, end = 0; (end = breaker->next()) != icu::BreakIterator::DONE; start = end) {
    if (breaker->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    std::string word;
    words.insert(icu::UnicodeString(wide, start, end - start).foldCase().toUTF8String(word));
  }
  return words;
}

Words indexed_words(const std::string& text) {
  Lines words;
  engine::append_words(text, words);
  return {words.begin(), words.end()};
}

/// The fourth field of each row of oui.csv.
Lines ieee_addresses() {
  std::ifstream file("/usr/share/ieee-data/oui.csv");
  Lines addresses(1);
  int field = 0;
  bool quoted = false;
  for (char c = 0; file.get(c);) {
    if (c == '"') quoted = !quoted;
    if (c == '\n' && !quoted) {
      addresses.emplace_back();
      field = 0;
    } else if (c == ',' && !quoted) {
      ++field;
    } else if (field == 3) {
      addresses.back() += c;
    }
  }
  return addresses;
}

class WordSearch : public WithStores {
 protected:
  [[nodiscard]] Ids scan_for(const std::string& match) const {
    Ids ids;
    for (std::size_t id = 0; id < words.size(); ++id) ids.push_back(static_cast<std::int64_t>(id));
    for (const engine::SearchTerm& term : engine::search_terms(match)) {
      std::erase_if(ids, [&](std::int64_t id) {
        const auto word = words[id].lower_bound(term.word);
        return word == words[id].end() || !term.matches(*word);
      });
    }
    return ids;
  }

  void compare(const std::vector<Lines>& queries) const {
    for (const Lines& terms : queries) {
      std::string match;
      for (const std::string& term : terms) match += term + " ";
      Ids found = ids_of(t.scan({.index = "by_word", .match = match}));
      std::ranges::sort(found);
      EXPECT_EQ(found, scan_for(match)) << match;
    }
  }

  void add_index() const {
    t.create_index({.name = "by_word", .key = {"city"}, .kind = IndexKind::search}).value();
  }

  [[nodiscard]] Ids selected(const std::string& match) const {
    Session session(store);
    Ids ids;
    for (const Row& row :
         session.execute("SELECT id FROM t WHERE MATCH(by_word, ?)", {match}).value()) {
      ids.push_back(row["id"].as<std::int64_t>());
    }
    return ids;
  }

  /// Asks both the index and, with that inactive, the row itself.
  void expect_matches(const std::string& text, const Lines& finding, const Lines& missing = {}) {
    t.upsert({{"id", 1}, {"city", text}}).value();
    if (t.schema().value()->indexes.empty()) add_index();
    const auto expect = [&](const std::string& match, const Ids& ids) {
      t.set_index_state("by_word", IndexState::active).value();
      EXPECT_EQ(ids_of(t.scan({.index = "by_word", .match = match})), ids)
          << match << " in " << text;
      t.set_index_state("by_word", IndexState::inactive).value();
      EXPECT_EQ(selected(match), ids) << match << " in " << text << ", by a scan";
    };
    expect(text, {1});
    for (const std::string& match : finding) expect(match, {1});
    for (const std::string& match : missing) expect(match, {});
  }

  Store store = open("db");
  Table t = store.create_table(feed_table("t", false)).value();
  /// By row.
  std::vector<Words> words;
};

TEST_F(WordSearch, EqualsAScanOfRealAddressesThroughSplitsWritesAndAMerge) {
  const Lines addresses = ieee_addresses();
  ASSERT_GT(addresses.size(), 30'000U) << "this test needs the package ieee-data";
  Loader loader = t.loader({"id", "city"}).value();
  for (const std::string& address : addresses) {
    loader.add(Key{words.size(), address}).value();
    words.push_back(indexed_words(address));
  }
  loader.finish().value();
  add_index();

  std::vector<Lines> queries = {
      {"shenzhen"},     {"san", "jose", "ca"}, {"oslo", "tokyo"}, {"münchen"},      {"strasse"},
      {"nowhereatall"}, {"s*", "kr"},          {"berl*"},         {"tai*", "taip*"}};
  std::mt19937 random(1);
  const auto any_word = [&] {
    for (;;) {
      const Words& row = words[random() % words.size()];
      if (!row.empty()) return *std::next(row.begin(), static_cast<long>(random() % row.size()));
    }
  };
  for (int round = 0; round < 6; ++round) {
    queries.insert(queries.end(), {{any_word()}, {any_word() + "*"}, {any_word(), any_word()}});
  }
  Words foreign;
  for (const Words& row : words) foreign.insert(row.lower_bound("\xe4"), row.end());
  ASSERT_FALSE(foreign.empty());
  queries.insert(queries.end(), {{*foreign.begin()}, {*foreign.rbegin()}});
  ASSERT_GT(scan_for("shenzhen").size(), 1000U);
  compare(queries);

  t.split_into(5).value();
  compare(queries);

  for (int round = 0; round < 300; ++round) {
    const std::size_t id = random() % words.size();
    const std::string address = round % 3 == 0 ? "" : addresses[random() % addresses.size()];
    (address.empty() ? t.erase({id}) : t.upsert({{"id", id}, {"city", address}})).value();
    words[id] = indexed_words(address);
  }
  t.merge_at(t.regions().value()[2].start).value();
  compare(queries);
}

TEST_F(WordSearch, FindsRealAddressesByEachWordThatIcuAloneGives) {
  std::size_t checked = 0;
  for (const Lines all = ieee_addresses(); const auto& address : Words(all.begin(), all.end())) {
    Lines indexed;
    engine::append_words(address, indexed);
    for (const std::string& word : icu_words(address)) {
      if (word == "@" || icu_words(word) != Words{word}) continue;
      EXPECT_TRUE(engine::has_all_terms(indexed, engine::search_terms(word)))
          << word << " in " << address;
      ++checked;
    }
  }
  EXPECT_GT(checked, 100'000U);
}

TEST_F(WordSearch, AnyApostropheIsAnyOtherAndPartsAWord) {
  const Lines apostrophes = {"'", "’", "‘", "‛", "ʼ", "ʻ", "´", "`", "′", "＇"};
  for (const std::string& written : apostrophes) {
    Lines finding = {"customer", "cust*", "usine", "usi*", "quoted"};
    for (const std::string& typed : apostrophes) finding.push_back("customer" + typed + "s");
    expect_matches(fmt::format("the customer{0}s l{0}usine, {0}quoted{0}", written), finding,
                   {"customers", "l'customer", "sine"});
  }
}

TEST_F(WordSearch, ComposedAndDecomposedSpellingsFindEachOther) {
  for (const char* const text : {"Malm\u00f6", "Malmo\u0308"}) {
    expect_matches(text, {"malm\u00f6", "MALMO\u0308", "malmo\u0308*"}, {"malmo", "malmo*"});
  }
  expect_matches("Vi\u1ec7t", {"vie\u0323\u0302t", "vie\u0302\u0323t", "vi\u00ea\u0323t"});
  expect_matches("\u1112\u1161\u11ab\u1100\u1173\u11afOS", {"\ud55c\uae00", "os"});
  expect_matches("\u30ab\u3099\u30b9", {"\u30ac\u30b9"}, {"\u30ab\u30b9"});
}

TEST_F(WordSearch, AWordWithPunctuationIsFoundWholeAndInParts) {
  expect_matches(
      "ann@example.org",
      {"ann", "example", "org", "example.org", "@example.org", "ann@", "ann@ex*", "exa*"},
      {"ann.example", "ann@org", "example.com", "@"});
  expect_matches("ann@other.org, bob@example.org", {"ann example.org"}, {"ann@example.org"});
  expect_matches("thanks, @ann!", {"ann", "@ann", "@a*"});
  expect_matches("https://www.example.org:8080/my_page.html?q=tea",
                 {"example", "example.org", "8080", "my_page", "page.html", "tea"}, {"www.org"});
  expect_matches("old_user_id __init__", {"user", "user_id", "old_*", "init"}, {"old_id"});
  expect_matches("note:urgent std::vector 注：急", {"note", "urgent", "vector", "urgent:note"});
  expect_matches("well-known e\u2011mail", {"known", "well known", "e-mail", "e-ma*"}, {"email"});
  expect_matches("a.b.c.d.e.f.g.h", {"b.c.d.e.f.g.h", "h"});
  expect_matches("a.b.c.d.e.f.g.h.i", {"i", "a.b*"}, {"b.c"});
}

TEST_F(WordSearch, ANumberIsNotFoundByAnotherWithItsDigits) {
  expect_matches("3 and 14", {"3", "14"}, {"3.14", "3,14"});
  expect_matches("pi_3.14", {"3.14", "3", "14"}, {"14.3", "314", "pi_3"});
  expect_matches("1.3.14 3.14.15 1,000,000", {"15", "3.14*"}, {"3.14", "1,000"});
}

TEST_F(WordSearch, InvisibleCharactersHideNothing) {
  for (const char* const unseen : {"\u00ad", "\u200b", "\u200c", "\u200d", "\u2060", "\ufeff"}) {
    expect_matches(fmt::format("{0}data{0}base{0}", unseen), {"database", "datab*"});
  }
  expect_matches("data\u200bbase", {"data", "base"});
  expect_matches("database", {"data\u00adbase", "\u200edatabase\u200f"});
  expect_matches("Bonjour\u202f! 10\u202f000", {"bonjour", "10 000"});
}

TEST(WordRules, PartWordsWhereVersionsOfIcuDisagree) {
  for (const char* const sign : {":", "\uff1a", "\u00b8", "\u0600", "\u06dd", "\U000110bd"}) {
    EXPECT_EQ(indexed_words(fmt::format("ab{0}cd 12{0}34 {0}", sign)),
              (Words{"ab", "cd", "12", "34"}))
        << sign;
  }
  EXPECT_EQ(indexed_words("a@b @"), (Words{"a", "b", "a@b"}));
}

TEST_F(WordSearch, CaseAndFormAreIgnored) {
  const std::vector<Lines> spellings = {{"Straße", "STRASSE", "STRAẞE"},
                                        {"İzmir", "izmir", "IZMIR", "I\u0307ZMI\u0307R"},
                                        {"kırmızı", "KIRMIZI"},
                                        {"ΟΔΟΣ", "οδος", "οδοσ"},
                                        {"oﬃce", "office", "ＯＦＦＩＣＥ", "𝐨𝐟𝐟𝐢𝐜𝐞"},
                                        {"Ĳssel", "ijssel"},
                                        {"ｶﾞｽ", "ガス"},
                                        {"３．１４", "3.14"},
                                        {"ａ＠ｂ．ｃ", "a@b.c"}};
  for (const Lines& same : spellings) {
    for (const std::string& text : same) expect_matches(text, same);
  }
  expect_matches("Acme™ emits CO₂ per m²", {"acme", "co2", "co", "m2"});
}

TEST_F(WordSearch, EntriesGrowNoFasterThanAWordsParts) {
  std::string word = "w";
  for (int part = 1; part < 5000; ++part) word += "_" + std::to_string(part);
  add_index();
  t.insert({{"id", 1}, {"city", word}}).value();
  EXPECT_EQ(store.statistics().entries_written, 5001U);
}

TEST_F(WordSearch, TakesALetterWithThousandsOfMarks) {
  std::string word = "a";
  for (int mark = 0; mark < 5000; ++mark) word += "\u0301\u0323";
  expect_matches(word + " tea", {"tea", word});
}

TEST_F(WordSearch, ARowIsNotReadAgainForEachOfItsWordsUnderAPrefix) {
  std::string text;
  for (int word = 0; word < 2000; ++word) text += "w" + std::to_string(word) + " ";
  add_index();
  t.insert({{"id", 1}, {"city", text}}).value();
  t.insert({{"id", 2}, {"city", text + "tea"}}).value();
  for (const Order order : {Order::forward, Order::reverse}) {
    Cursor found = t.scan({.index = "by_word", .match = "w*", .order = order}).value();
    std::multiset<std::int64_t> ids;
    for (const Row& row : found) ids.insert(row["id"].as<std::int64_t>());
    EXPECT_EQ(ids, (std::multiset<std::int64_t>{1, 2}));
    EXPECT_LT(found.counters().rows_read, 100U);
  }
  EXPECT_EQ(selected("w* te*"), Ids{2});
}

}  // namespace
}  // namespace regiondb::test
