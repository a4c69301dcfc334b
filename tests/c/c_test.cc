#include "regiondb/c.h"

#include <gtest/gtest.h>

#include <array>
#include <climits>
#include <string>
#include <thread>
#include <vector>

#include "regiondb/store.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {
namespace {

testing::AssertionResult fails(regiondb_status status, regiondb_status expected,
                               std::string_view words) {
  const std::string message = regiondb_error_message();
  if (status == expected && message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << status << ": " << message;
}

#define EXPECT_OK(call) EXPECT_EQ(call, REGIONDB_OK) << regiondb_error_message()

class CApi : public testing::Test {
 protected:
  CApi() {
    const std::array<const char*, 2> options = {"sync=false", nullptr};
    EXPECT_OK(regiondb_open(folder.path().c_str(), options.data(), &db));
    EXPECT_OK(regiondb_execute(db,
                               "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR);"
                               "INSERT INTO t VALUES (1, 'one'), (2, NULL)"));
  }
  ~CApi() override {
    finalize_all();
    EXPECT_OK(regiondb_close(db));
  }

  regiondb_statement* prepare(const char* sql) {
    EXPECT_OK(regiondb_prepare(db, sql, &statements.emplace_back()));
    return statements.back();
  }
  void finalize_all() {
    for (regiondb_statement* const statement : std::exchange(statements, {}))
      regiondb_finalize(statement);
  }
  static std::string text_at(regiondb_statement* statement, int column) {
    const char* text = nullptr;
    std::size_t size = 0;
    EXPECT_OK(regiondb_column_text(statement, column, &text, &size));
    return text == nullptr ? "(null)" : std::string(text, size);
  }
  std::string answer(const char* sql) {
    regiondb_statement* const query = prepare(sql);
    EXPECT_EQ(regiondb_step(query), REGIONDB_ROW);
    return text_at(query, 0);
  }

  TemporaryDirectory folder;
  regiondb_connection* db = nullptr;
  std::vector<regiondb_statement*> statements;
};

TEST_F(CApi, WritesAndReadsEveryType) {
  EXPECT_OK(regiondb_execute(db,
                             "CREATE TABLE e (n VARCHAR, b BOOLEAN, i BIGINT PRIMARY KEY, f DOUBLE,"
                             "m DECIMAL(8,2), d DATE, t TIMESTAMP, s VARCHAR, x VARBINARY)"));
  regiondb_statement* const insert = prepare("INSERT INTO e VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  EXPECT_OK(regiondb_bind_null(insert, 1));
  EXPECT_OK(regiondb_bind_boolean(insert, 2, true));
  EXPECT_OK(regiondb_bind_int64(insert, 3, INT64_MIN));
  EXPECT_OK(regiondb_bind_double(insert, 4, 0.1));
  EXPECT_OK(regiondb_bind_decimal(insert, 5, "-19.9"));
  EXPECT_OK(regiondb_bind_date(insert, 6, -1));
  EXPECT_OK(regiondb_bind_timestamp(insert, 7, 86'400'000'001));
  EXPECT_OK(regiondb_bind_text(insert, 8, "a\0é, and not this", 4));
  EXPECT_OK(regiondb_bind_bytes(insert, 9, "\0\xff", 2));
  EXPECT_OK(regiondb_step(insert));
  std::uint64_t changed = 0;
  EXPECT_OK(regiondb_changed(insert, &changed));
  EXPECT_EQ(changed, 1U);

  regiondb_statement* const query = prepare("SELECT * FROM e");
  ASSERT_EQ(regiondb_step(query), REGIONDB_ROW);
  const std::vector<std::pair<regiondb_type, std::string>> expected = {
      {REGIONDB_NULL, "(null)"},
      {REGIONDB_BOOLEAN, "true"},
      {REGIONDB_INT64, "-9223372036854775808"},
      {REGIONDB_DOUBLE, "0.1"},
      {REGIONDB_DECIMAL, "-19.90"},
      {REGIONDB_DATE, "1969-12-31"},
      {REGIONDB_TIMESTAMP, "1970-01-02T00:00:00.000001Z"},
      {REGIONDB_TEXT, std::string("a\0é", 4)},
      {REGIONDB_BYTES, "00ff"}};
  for (int column = 0; column < 9; ++column) {
    regiondb_type type{};
    EXPECT_OK(regiondb_column_type(query, column, &type));
    EXPECT_EQ(std::pair(type, text_at(query, column)), expected[column]);
  }
  bool truth = false;
  std::int64_t integer = 0;
  double real = 0;
  std::int32_t days = 0;
  std::int64_t microseconds = 0;
  const void* bytes = nullptr;
  std::size_t size = 0;
  EXPECT_OK(regiondb_column_boolean(query, 1, &truth));
  EXPECT_OK(regiondb_column_int64(query, 2, &integer));
  EXPECT_OK(regiondb_column_double(query, 3, &real));
  EXPECT_OK(regiondb_column_date(query, 5, &days));
  EXPECT_OK(regiondb_column_timestamp(query, 6, &microseconds));
  EXPECT_OK(regiondb_column_bytes(query, 8, &bytes, &size));
  EXPECT_EQ(std::tuple(truth, integer, real, days, microseconds),
            std::tuple(true, INT64_MIN, 0.1, -1, 86'400'000'001));
  EXPECT_EQ(std::string(static_cast<const char*>(bytes), size), std::string("\0\xff", 2));
  EXPECT_OK(regiondb_step(query));
}

TEST_F(CApi, RunsAgainWithTheValuesThatItKept) {
  regiondb_statement* const query = prepare("SELECT k AS n FROM t WHERE k >= ?");
  int count = 0;
  EXPECT_OK(regiondb_parameter_count(query, &count));
  EXPECT_EQ(count, 1);
  EXPECT_TRUE(fails(regiondb_step(query), REGIONDB_INVALID_ARGUMENT, "parameter 1"));
  EXPECT_OK(regiondb_bind_int64(query, 1, 1));
  for (int run = 0; run < 2; ++run) {
    std::string keys;
    while (regiondb_step(query) == REGIONDB_ROW) keys += text_at(query, 0);
    EXPECT_EQ(keys, "12");
  }
  EXPECT_EQ(regiondb_step(query), REGIONDB_ROW);
  EXPECT_TRUE(fails(regiondb_bind_int64(query, 1, 3), REGIONDB_REFUSED, "reset"));
  EXPECT_OK(regiondb_reset(query));
  EXPECT_OK(regiondb_bind_int64(query, 1, 3));
  EXPECT_OK(regiondb_step(query));
  const char* name = nullptr;
  EXPECT_OK(regiondb_column_count(query, &count));
  EXPECT_OK(regiondb_column_name(query, 0, &name));
  EXPECT_EQ(count, 1);
  EXPECT_STREQ(name, "n");
}

TEST_F(CApi, RefusesWrongPositionsTypesAndNullPointers) {
  regiondb_statement* const query = prepare("SELECT k, v FROM t WHERE k = ?");
  std::int64_t number = 7;
  const char* name = nullptr;
  EXPECT_TRUE(fails(regiondb_column_int64(query, 0, &number), REGIONDB_REFUSED, "no row"));
  EXPECT_TRUE(fails(regiondb_column_name(query, 0, &name), REGIONDB_REFUSED, "has not run"));
  EXPECT_OK(regiondb_bind_int64(query, 1, 2));
  ASSERT_EQ(regiondb_step(query), REGIONDB_ROW);
  constexpr regiondb_status invalid = REGIONDB_INVALID_ARGUMENT;
  for (const int wrong : {INT_MIN, -1, 2, INT_MAX}) {
    EXPECT_TRUE(fails(regiondb_bind_null(query, wrong), invalid, "no parameter"));
    EXPECT_TRUE(fails(regiondb_column_int64(query, wrong, &number), invalid, "no column"));
    EXPECT_TRUE(fails(regiondb_column_name(query, wrong, &name), invalid, "no column"));
  }
  EXPECT_TRUE(fails(regiondb_bind_null(query, 0), invalid, "counted from 1"));
  EXPECT_TRUE(fails(regiondb_column_int64(query, 1, &number), REGIONDB_TYPE_MISMATCH,
                    "column v holds NULL, not an integer"));
  EXPECT_EQ(number, 7);
  EXPECT_TRUE(fails(regiondb_column_int64(query, 0, nullptr), invalid, "is NULL"));
  EXPECT_OK(regiondb_reset(query));
  EXPECT_TRUE(fails(regiondb_bind_text(query, 1, nullptr, 1), invalid, "the value is NULL"));
  EXPECT_TRUE(fails(regiondb_bind_text(query, 1, "", SIZE_MAX), REGIONDB_LIMIT_EXCEEDED, "bytes"));
  EXPECT_TRUE(fails(regiondb_step(nullptr), invalid, "the statement is NULL"));
  EXPECT_TRUE(fails(regiondb_execute(nullptr, ""), invalid, "the connection is NULL"));
  EXPECT_TRUE(fails(regiondb_execute(db, nullptr), invalid, "the SQL is NULL"));
  regiondb_finalize(nullptr);
  EXPECT_OK(regiondb_close(nullptr));
}

TEST_F(CApi, RefusesValuesThatSqlLacks) {
  regiondb_statement* const query = prepare("SELECT ?");
  EXPECT_LT(regiondb_bind_decimal(query, 1, "1.2.3"), 0);
  EXPECT_OK(regiondb_bind_date(query, 1, INT32_MAX));
  EXPECT_EQ(regiondb_step(query), REGIONDB_OUT_OF_RANGE);
  EXPECT_OK(regiondb_bind_timestamp(query, 1, INT64_MIN));
  EXPECT_EQ(regiondb_step(query), REGIONDB_OUT_OF_RANGE);
  EXPECT_OK(regiondb_bind_text(query, 1, "\xff", 1));
  EXPECT_TRUE(fails(regiondb_step(query), REGIONDB_OUT_OF_RANGE, "UTF-8"));
}

TEST_F(CApi, ReportsErrorsWithTheirPlace) {
  regiondb_statement* statement = prepare("SELECT 1");
  EXPECT_EQ(regiondb_prepare(db, "SELEC", &statement), REGIONDB_SYNTAX);
  EXPECT_EQ(statement, nullptr);
  EXPECT_TRUE(
      fails(regiondb_execute(db, "DELETE FROM t WHERE k = 2;\n  SELECT x FROM t; DELETE FROM t"),
            REGIONDB_NOT_FOUND, "line 2, column 10"));
  EXPECT_EQ(answer("SELECT COUNT(*) FROM t"), "1");
  EXPECT_EQ(regiondb_execute(db, "INSERT INTO t VALUES (1)"), REGIONDB_CONSTRAINT);
  EXPECT_EQ(regiondb_execute(db, "SELECT 1 / (k - 1) FROM t"), REGIONDB_OUT_OF_RANGE);
  EXPECT_EQ(regiondb_version(), version());
}

TEST_F(CApi, ClosesOnlyAfterItsStatementsAndFreesTheStoreWithTheLastConnection) {
  regiondb_connection* other = nullptr;
  const char* const path = folder.path().c_str();
  EXPECT_TRUE(fails(regiondb_open(path, nullptr, &other), REGIONDB_IN_USE, path));
  EXPECT_OK(regiondb_open_another(db, &other));
  EXPECT_OK(regiondb_execute(db, "BEGIN; DELETE FROM t"));
  prepare("SELECT 1");
  EXPECT_TRUE(fails(regiondb_close(db), REGIONDB_REFUSED, "finalize"));
  EXPECT_EQ(answer("SELECT COUNT(*) FROM t"), "0");
  finalize_all();
  EXPECT_OK(regiondb_close(db));
  EXPECT_OK(regiondb_execute(other, "INSERT INTO t VALUES (3)"));
  EXPECT_OK(regiondb_close(other));

  for (const char* const wrong : {"sync", "synk=true"}) {
    const std::array<const char*, 2> options = {wrong, nullptr};
    EXPECT_TRUE(fails(regiondb_open(path, options.data(), &db), REGIONDB_INVALID_ARGUMENT, "syn"));
    EXPECT_EQ(db, nullptr);
  }
  EXPECT_OK(regiondb_open(path, nullptr, &db));
  EXPECT_EQ(answer("SELECT COUNT(*) FROM t"), "3");
}

TEST_F(CApi, ReportsAConflict) {
  regiondb_connection* other = nullptr;
  EXPECT_OK(regiondb_open_another(db, &other));
  const char* const work = "BEGIN; UPDATE t SET v = v || '!' WHERE k = 1";
  EXPECT_OK(regiondb_execute(db, work));
  EXPECT_OK(regiondb_execute(other, "UPDATE t SET v = 'uno' WHERE k = 1"));
  EXPECT_EQ(regiondb_execute(db, "COMMIT"), REGIONDB_CONFLICT);
  EXPECT_OK(regiondb_execute(db, work));
  EXPECT_OK(regiondb_execute(db, "COMMIT"));
  EXPECT_EQ(answer("SELECT v FROM t"), "uno!");
  EXPECT_OK(regiondb_close(other));
}

TEST_F(CApi, IsCancelledFromAnotherThreadWhoseErrorsAreItsOwn) {
  regiondb_statement* const query = prepare("SELECT * FROM t");
  EXPECT_EQ(regiondb_step(query), REGIONDB_ROW);
  EXPECT_TRUE(fails(regiondb_step(nullptr), REGIONDB_INVALID_ARGUMENT, "statement"));
  std::thread([&] {
    EXPECT_OK(regiondb_cancel(db));
    EXPECT_TRUE(fails(regiondb_cancel(nullptr), REGIONDB_INVALID_ARGUMENT, "connection"));
  }).join();
  EXPECT_STREQ(regiondb_error_message(), "the statement is NULL");
  EXPECT_EQ(regiondb_step(query), REGIONDB_CANCELLED);
  EXPECT_EQ(regiondb_step(query), REGIONDB_ROW);
}

}  // namespace
}  // namespace regiondb::test
