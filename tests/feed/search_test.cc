// Judges a search index by a scan that has ICU break each of the IEEE's addresses into words.

#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <random>
#include <set>

#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

using Words = std::set<std::string>;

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
  /// Each term is a folded word, perhaps with a star.
  [[nodiscard]] Ids scan_for(const Lines& terms) const {
    Ids ids;
    for (std::size_t id = 0; id < words.size(); ++id) ids.push_back(static_cast<std::int64_t>(id));
    for (const std::string& term : terms) {
      const std::string stem = term.substr(0, term.find('*'));
      std::erase_if(ids, [&](std::int64_t id) {
        const auto word = words[id].lower_bound(stem);
        return word == words[id].end() || (stem == term ? *word != stem : !word->starts_with(stem));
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
      EXPECT_EQ(found, scan_for(terms)) << match;
    }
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
    words.push_back(icu_words(address));
  }
  loader.finish().value();
  t.create_index({.name = "by_word", .key = {"city"}, .kind = IndexKind::search}).value();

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
  ASSERT_GT(scan_for(queries.front()).size(), 1000U);
  compare(queries);

  t.split_into(5).value();
  compare(queries);

  for (int round = 0; round < 300; ++round) {
    const std::size_t id = random() % words.size();
    const std::string address = round % 3 == 0 ? "" : addresses[random() % addresses.size()];
    (address.empty() ? t.erase({id}) : t.upsert({{"id", id}, {"city", address}})).value();
    words[id] = icu_words(address);
  }
  t.merge_at(t.regions().value()[2].start).value();
  compare(queries);
}

}  // namespace
}  // namespace regiondb::test
