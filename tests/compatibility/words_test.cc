// A store whose search indexes release 1 filled, under its own rules for words.

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Release1Words : public testing::Test {
 protected:
  Release1Words() {
    std::filesystem::copy(COMPATIBILITY_FOLDER "/release-1/stores/words", directory_.path());
  }

  [[nodiscard]] Store open(const StoreOptions& options = {.create_if_missing = false,
                                                          .sync = false}) const {
    return Store::open(directory_.path(), options).value();
  }

  static Ids matches(const Store& store, const std::string& index, const std::string& terms) {
    Ids ids = ids_of(store.table("notes").value().scan({.index = index, .match = terms}));
    std::ranges::sort(ids);
    return ids;
  }

  const std::vector<std::pair<std::string, Ids>> searches = {
      {"customer", {1, 6}}, {"doesn't", {2}},      {"malmö", {3, 6}}, {"example", {4}},
      {"refund", {1}},      {"office izmir", {5}}, {"cust*", {1, 6}}};

 private:
  TemporaryDirectory directory_;
};

TEST_F(Release1Words, VerifiesStraightAfterOpening) { EXPECT_TRUE(is_sound(open())); }

TEST_F(Release1Words, SqlFindsByTheCurrentRulesStraightAfterOpening) {
  Session session(open());
  for (const auto& [terms, expected] : searches) {
    Ids ids;
    for (const Row& row :
         session.execute("SELECT id FROM notes WHERE MATCH(words, ?) ORDER BY id", {terms})
             .value()) {
      ids.push_back(row["id"].as<std::int64_t>());
    }
    EXPECT_EQ(ids, expected) << terms;
  }
}

TEST_F(Release1Words, EachIndexKeepsItsStateAndFindsByTheCurrentRules) {
  const Store store = open();
  store.wait_for_background_work().value();
  const Table notes = store.table("notes").value();
  EXPECT_EQ(notes.schema().value()->find_index("resting")->state, IndexState::inactive);
  notes.set_index_state("resting", IndexState::active).value();
  for (const auto& [terms, expected] : searches) {
    EXPECT_EQ(matches(store, "words", terms), expected) << terms;
    EXPECT_EQ(matches(store, "resting", terms), expected) << terms;
  }
  EXPECT_EQ(matches(store, "open_words", "customer"), Ids{1});
  EXPECT_EQ(ids_of(notes.scan({.index = "open_notes"})), (Ids{3, 1, 4}));
  EXPECT_TRUE(is_sound(store));
}

TEST_F(Release1Words, RowsErasedStraightAfterOpeningLeaveNoEntry) {
  const Store store = open();
  Session(store).execute("DELETE FROM notes WHERE id > 0").value();
  store.wait_for_background_work().value();
  const VerifyReport report = store.verify().value();
  EXPECT_TRUE(report.sound());
  EXPECT_EQ(report.rows + report.entries, 0U);
}

TEST_F(Release1Words, AReadOnlyOpenLeavesThemUnreadAndSqlScans) {
  const Store store = open({.read_only = true});
  EXPECT_TRUE(fails(store.table("notes").value().scan({.index = "words", .match = "customer"}),
                    ErrorCode::refused));
  Session session(store);
  Reply found =
      session.execute("SELECT COUNT(*) FROM notes WHERE MATCH(words, 'customer')").value();
  EXPECT_EQ((*found.next().value())[0], Value(2));
}

TEST_F(Release1Words, IsRebuiltOnlyOnce) {
  open().wait_for_background_work().value();
  const Store store = open();
  store.wait_for_background_work().value();
  EXPECT_EQ(store.statistics().entries.ingestion, 0U);
  EXPECT_EQ(matches(store, "words", "example"), Ids{4});
}

}  // namespace
}  // namespace regiondb::test
