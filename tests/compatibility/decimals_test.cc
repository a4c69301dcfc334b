// A store whose indexes hold the results of release 1's DECIMAL arithmetic.

#include <filesystem>
#include <string>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class Release1Decimals : public SqlTest {
 protected:
  void SetUp() override {
    std::filesystem::copy(COMPATIBILITY_FOLDER "/release-1/stores/decimals", path());
  }

  IndexInfo index_info(const std::string& table, const std::string& index) {
    return *store().table(table).value().schema().value()->find_index(index);
  }

  Lines ids_where(const std::string& index, const std::string& condition) {
    return run("SELECT /*+ INDEX(rate " + index + ") */ id FROM rate WHERE " + condition +
               " ORDER BY id");
  }
};

TEST_F(Release1Decimals, VerifiesStraightAfterOpening) { EXPECT_TRUE(is_sound(store())); }

TEST_F(Release1Decimals, RowsErasedStraightAfterOpeningLeaveNoEntry) {
  run("DELETE FROM rate WHERE id > 0");
  run("DELETE FROM clash WHERE id > 0");
  store().wait_for_background_work().value();
  const VerifyReport report = store().verify().value();
  EXPECT_TRUE(report.sound());
  EXPECT_EQ(report.rows + report.entries, 0U);
}

TEST_F(Release1Decimals, IndexesThatRoundAreRebuilt) {
  EXPECT_TRUE(fails(attempt("INSERT INTO rate VALUES (5, 1, 30000000000000)"),
                    ErrorCode::constraint, "one_b"));
  EXPECT_EQ(ids_where("positive", "a / b > 0"), (Lines{"1", "2"}));
  store().wait_for_background_work().value();

  for (const char* index : {"quotient", "there_and_back", "positive", "squared", "folded",
                            "twice_folded", "one_b", "one_ratio"}) {
    EXPECT_EQ(index_info("rate", index).state, IndexState::active) << index;
  }
  EXPECT_EQ(index_info("rate", "resting").state, IndexState::inactive);
  EXPECT_EQ(ids_where("quotient", "a / b > 0"), (Lines{"1", "2"}));
  EXPECT_EQ(ids_where("quotient", "a / b = 0"), Lines{"3"});
  EXPECT_EQ(ids_where("there_and_back", "a / b * b < -1"), Lines{"4"});
  EXPECT_EQ(ids_where("positive", "a / b > 0"), (Lines{"1", "2"}));
  EXPECT_EQ(ids_where("squared", "x * x > 0"), (Lines{"1", "2", "4"}));
  EXPECT_EQ(ids_where("folded", "x >= 1.0 / 30000000000000"), (Lines{"1", "2"}));
  EXPECT_EQ(ids_where("twice_folded", "x >= (0.5 + 0.5) / 30000000000000"), (Lines{"1", "2"}));
  EXPECT_TRUE(
      fails(attempt("INSERT INTO rate VALUES (5, 5, 8)"), ErrorCode::constraint, "one_ratio"));
  EXPECT_TRUE(is_sound(store()));
}

TEST_F(Release1Decimals, OtherIndexesAreLeftAlone) {
  store().wait_for_background_work().value();
  Lines untouched;
  for (const Row& index : session().execute("SHOW INDEXES ON rate").value()) {
    if (index["bytes_written"] == Value(0)) untouched.push_back(index["name"].to_string());
  }
  EXPECT_EQ(untouched, Lines{"exact"});
}

TEST_F(Release1Decimals, AnIndexThatCannotTakeItsRowsIsDisabledAndSaysWhy) {
  store().wait_for_background_work().value();
  EXPECT_EQ(index_info("clash", "repeated").state, IndexState::disabled);
  EXPECT_NE(index_info("clash", "repeated").failure.find("duplicate"), std::string::npos);
  EXPECT_EQ(index_info("clash", "too_large").state, IndexState::disabled);
  EXPECT_NE(index_info("clash", "too_large").failure.find("row (1)"), std::string::npos);
  EXPECT_EQ(run("SELECT id FROM clash WHERE a / b > 0"), (Lines{"1", "2"}));

  run("DELETE FROM clash WHERE id = 2");
  run("ALTER INDEX repeated ON clash REBUILD");
  EXPECT_TRUE(fails(attempt("INSERT INTO clash VALUES (2, 1, 30000000000000)"),
                    ErrorCode::constraint, "repeated"));
}

}  // namespace
}  // namespace regiondb::test
