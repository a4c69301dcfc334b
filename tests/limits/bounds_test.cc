// Each row of docs/limits.md, just below its limit and just above it.

#include "tests/limits/capped_test.h"

namespace regiondb::test {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;

std::string text_of(std::size_t bytes) {
  std::string text(bytes, 'x');
  return text;
}

class Bounds : public CappedTest {
 protected:
  /// The statement `sql(size)` must be refused just above `limit`, and must then run at it.
  void expect_limit(std::size_t limit, std::string_view naming,
                    const std::function<std::string(std::size_t)>& sql) {
    const std::string at_limit = sql(limit);
    SCOPED_TRACE(at_limit.substr(0, 80));
    EXPECT_TRUE(is_refused(sql(limit + 1), naming));
    const auto outcome = attempt(at_limit);
    EXPECT_TRUE(outcome.ok()) << outcome.error().message.substr(0, 300);
  }

  /// The same for `pattern`, whose `{}` stands for a list of that many numbered items.
  void expect_list_limit(std::size_t limit, std::string_view naming, std::string_view pattern,
                         std::string_view item) {
    expect_limit(limit, naming, [&](std::size_t count) {
      return fmt::format(fmt::runtime(pattern), numbered(count, ", ", item));
    });
  }

  /// And where its `{}` stands for the number itself.
  void expect_number_limit(std::size_t limit, std::string_view naming, std::string_view pattern) {
    expect_limit(limit, naming,
                 [&](std::size_t number) { return fmt::format(fmt::runtime(pattern), number); });
  }

  /// And for text that takes that many bytes together with `overhead`.
  void expect_text_limit(std::size_t limit, std::size_t overhead, std::string_view pattern) {
    expect_limit(limit, std::to_string(limit), [&](std::size_t bytes) {
      return fmt::format(fmt::runtime(pattern), text_of(bytes - overhead));
    });
  }
};

TEST_F(Bounds, KeysAndIndexedValues) {
  run("CREATE TABLE t (k TEXT PRIMARY KEY, a TEXT, b TEXT)");
  run("CREATE LOCAL INDEX by_a ON t (a)");
  run("CREATE UNIQUE INDEX by_b ON t (b DESC)");
  // Text in a key has a tag and a terminator.
  expect_text_limit(limits::key_bytes, 2, "UPSERT INTO t VALUES ('{}', 'a', 'b')");
  expect_text_limit(limits::key_bytes, 2, "UPDATE t SET a = '{}'");
  expect_text_limit(limits::key_bytes, 2, "UPDATE t SET b = '{}'");
  for (const std::string column : {"k", "a", "b"}) {
    const std::string find = "SELECT COUNT(*) FROM t WHERE " + column;
    const std::string too_long = text_of(2 * limits::key_bytes);
    EXPECT_EQ(run(find + " = ?", {text_of(limits::key_bytes - 2)}), Lines{"1"});
    EXPECT_EQ(run(find + " < ?", {too_long}), Lines{"1"});
    EXPECT_EQ(run(find + " >= ?", {too_long}), Lines{"0"});
    run("DELETE FROM t WHERE " + column + " = ?", {too_long});
  }
  EXPECT_EQ(run("SELECT COUNT(*) FROM t"), Lines{"1"});
}

TEST_F(Bounds, RowsAndComputedValues) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, v TEXT)");
  // A row has flags, and its text a header and a length of four bytes.
  expect_text_limit(limits::row_bytes, 6, "UPSERT INTO t VALUES (1, '{}')");
  expect_text_limit(limits::row_bytes, limits::row_bytes - 6, "SELECT LENGTH(v || '{}') FROM t");
}

TEST_F(Bounds, WhatAStatementWritesAndTheOldRowsThatItChanges) {
  const std::size_t rows = options.max_batch_bytes / megabyte;
  indexed_people(1000);
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, v TEXT)");
  const std::string put =
      "UPSERT INTO t SELECT id, '" + text_of(megabyte - 100) + "' FROM people WHERE id ";
  expect_number_limit(rows, "max_batch_bytes", put + "< {}");
  run(put + ">= 998");
  expect_number_limit(rows + 1, "max_batch_bytes", "DELETE FROM t LIMIT {}");
  EXPECT_EQ(run("SELECT k FROM t"), Lines{"999"});
}

TEST_F(Bounds, EntriesCountAsWritten) {
  options.max_batch_bytes = 10 * megabyte;
  indexed_people(20);
  run("CREATE INDEX by_age ON people (age) INCLUDE (note)");
  expect_number_limit(5, "max_batch_bytes",
                      "UPDATE people SET note = '" + text_of(megabyte - 200) + "' LIMIT {}");
}

TEST_F(Bounds, TheRowsThatAStatementGathers) {
  options.max_batch_bytes = 8 * megabyte;
  run("CREATE TABLE wide (id BIGINT PRIMARY KEY, " + numbered(1999, ", ", "c{} INTEGER") + ")");
  run("UPSERT INTO wide (id) VALUES " + numbered(1000, ", ", "({})"));
  const std::size_t rows = 8 * options.max_batch_bytes / (2000 * sizeof(Field));
  const std::string copy = "UPSERT INTO wide SELECT * FROM wide LIMIT ";
  EXPECT_TRUE(attempt(copy + std::to_string(rows * 99 / 100)).ok());
  EXPECT_TRUE(is_refused(copy + std::to_string(rows + 1), "statement is too large"));
}

TEST_F(Bounds, TheResultsOfSubqueriesThatCannotSpill) {
  indexed_people(1000);
  const std::string rows = "SELECT id || '" + text_of(megabyte - 200) + "' FROM people LIMIT ";
  const std::string update =
      "UPSERT INTO people (id) VALUES (1) ON DUPLICATE KEY UPDATE note = '' || ('a' IN (" + rows +
      "128) OR 'b' IN (" + rows;
  EXPECT_TRUE(fails(attempt(update + "129))"), ErrorCode::unsupported, "too large for memory"));
  EXPECT_TRUE(attempt(update + "128))").ok());
}

TEST_F(Bounds, JoinedTablesAndCombinedQueries) {
  indexed_people(3);
  for (const std::string join : {" JOIN ", " RIGHT JOIN ", " FULL JOIN "}) {
    expect_limit(limits::joined_tables, "joins", [&](std::size_t tables) {
      return "SELECT p.id FROM people p" +
             numbered(tables - 1, "", join + "people p{0} ON p{0}.age = p.id");
    });
  }
  expect_limit(limits::set_operands, "combine", [](std::size_t queries) {
    return numbered(queries, " UNION ", "SELECT id + {} FROM people");
  });
}

TEST_F(Bounds, NestedQueries) {
  indexed_people(1);
  const auto nested = [](const char* before, const char* after, std::size_t depth) {
    return repeated(before, depth) + "SELECT id FROM people" + repeated(after, depth);
  };
  for (const auto& [before, after] :
       {std::pair{"SELECT id + id AS id FROM (", ") WHERE id >= 0"},
        {"SELECT id FROM people UNION (", ")"},
        {"WITH w AS (", ") SELECT * FROM w"},
        {"SELECT a.id FROM people a RIGHT JOIN (", ") b USING (id)"},
        {"SELECT id FROM people p WHERE id IN (SELECT p.id UNION (", "))"}}) {
    EXPECT_TRUE(is_refused(nested(before, after, 10'000), "nested")) << before;
    std::size_t depth = limits::nesting;
    while (is_refused(nested(before, after, depth), "nested")) --depth;
    EXPECT_GE(depth, limits::nesting / 6) << before;
    EXPECT_EQ(run(nested(before, after, depth)), Lines{"0"}) << before;
  }
}

TEST_F(Bounds, UsesOfViews) {
  run("CREATE VIEW v AS SELECT 1");
  expect_limit(limits::view_uses, "times",
               [](std::size_t uses) { return "SELECT 1" + repeated(", (SELECT * FROM v)", uses); });
  std::string doubling = "WITH w0 AS (SELECT 1 AS n)";
  for (int i = 1; i < 50; ++i)
    doubling += fmt::format(", w{} AS (SELECT a.n FROM w{} a, w{} b)", i, i - 1, i - 1);
  EXPECT_TRUE(is_refused(doubling + " SELECT * FROM w49", "times"));
}

TEST_F(Bounds, OneRowsSearchEntries) {
  options.max_batch_bytes = 2 * limits::search_entries_bytes;
  const Table table = store().create_table(people()).value();
  table
      .create_index(
          {.name = "words", .key = {"city"}, .include = {"note"}, .kind = IndexKind::search})
      .value();
  expect_list_limit(limits::search_entries_bytes / megabyte, "its entries",
                    "UPSERT INTO people VALUES (1, '{}', 1, '" + text_of(megabyte - 100) + "')",
                    "w{}");
  EXPECT_EQ(run("SELECT id FROM people WHERE MATCH(words, 'w7 w200')"), Lines{"1"});
  run("DROP TABLE people");
}

TEST_F(Bounds, AStatementsText) {
  expect_text_limit(limits::statement_bytes, 11, "SELECT 1 --{}");
  Script script;
  script.append("'" + std::string(limits::statement_bytes, ';') + "'; next;");
  EXPECT_TRUE(fails(script.next(), ErrorCode::limit_exceeded));
  EXPECT_EQ(script.next().value().value().sql, "next");
}

TEST_F(Bounds, Terms) {
  EXPECT_EQ(run("SELECT 1 IN (1" + repeated(",1", limits::terms - 5) + ")"), Lines{"true"});
  EXPECT_TRUE(is_refused("SELECT" + std::string(limits::terms - 1, '+') + "1", "terms"));
}

TEST_F(Bounds, TheTermsThatAliasesStandFor) {
  indexed_people(1);
  const std::string item = "COALESCE(age" + repeated(", age", 1998) + ")";
  expect_limit(limits::terms / 2000, "aliases", [&](std::size_t uses) {
    return "SELECT " + item + " AS x FROM people ORDER BY x" + repeated(", x", uses - 1);
  });
}

TEST_F(Bounds, Nesting) {
  indexed_people(3);
  const auto nested = [](const char* before, const char* core, const char* after) {
    return [=](std::size_t depth) {
      return "SELECT " + repeated(before, depth - 1) + core + repeated(after, depth - 1) +
             " FROM people";
    };
  };
  for (const auto& sql :
       {nested("", "age", " + 1"), nested("ABS(", "age", ")"), nested("NOT ", "TRUE", ""),
        nested("(SELECT ", "7", ")"), nested("CASE WHEN TRUE THEN ", "age", " END")}) {
    expect_limit(limits::nesting, "nested", sql);
    EXPECT_TRUE(is_refused(sql(100'000), "nested"));
  }
  expect_limit(limits::nesting, "nested", [](std::size_t depth) {
    return "CREATE INDEX deep ON people (age" + repeated(" + 1", depth - 1) + ")";
  });
}

TEST_F(Bounds, ALikePatternsWildcards) {
  expect_limit(limits::like_characters, "LIKE", [](std::size_t characters) {
    return "SELECT '" + text_of(megabyte) + "' LIKE '%" + text_of(characters - 2) + "_y%'";
  });
}

TEST_F(Bounds, Names) {
  expect_text_limit(limits::name_bytes, 0, "CREATE TABLE {0} (k INTEGER PRIMARY KEY)");
  indexed_people(1);
  expect_text_limit(limits::name_bytes, 0, "ALTER TABLE people ADD {} DATE");
  expect_text_limit(limits::name_bytes, 0, "CREATE INDEX {} ON people (age)");
  expect_text_limit(limits::name_bytes, 0, "SELECT 1 AS {}");
}

TEST_F(Bounds, Columns) {
  expect_list_limit(limits::columns, "columns", "CREATE TABLE t ({}, PRIMARY KEY (c0))",
                    "c{} INTEGER");
  EXPECT_TRUE(is_refused("ALTER TABLE t ADD more INTEGER", "columns"));
  run("INSERT INTO t VALUES (" + numbered(limits::columns, ", ", "{}") + ")");
  expect_list_limit(limits::columns, "columns", "SELECT {} FROM t", "c1 + {}");
  expect_list_limit(limits::columns, "GROUP BY", "SELECT COUNT(*) FROM t GROUP BY {}", "c1 + {}");
  expect_list_limit(limits::columns, "ORDER BY", "SELECT c0 FROM t ORDER BY {}", "c1 + {}");
  expect_list_limit(limits::columns, "aggregates", "SELECT COALESCE({}) FROM t", "SUM(c1 + {})");
}

TEST_F(Bounds, KeyParts) {
  const std::string columns = numbered(100, ", ", "c{} INTEGER");
  expect_list_limit(limits::key_parts, "64", "CREATE TABLE t (" + columns + ", PRIMARY KEY ({}))",
                    "c{}");
  run("INSERT INTO t VALUES (" + numbered(100, ", ", "{}") + ")");
  expect_list_limit(limits::key_parts, "64", "CREATE INDEX i ON t ({})", "c99 + {}");
}

TEST_F(Bounds, Indexes) {
  indexed_people(100);
  for (std::size_t i = 1; i < limits::indexes; ++i) {
    run(fmt::format("CREATE INDEX i{0} ON people (age + {0})", i));
  }
  EXPECT_TRUE(is_refused("CREATE INDEX more ON people (age)", "indexes"));
  run("UPDATE people SET age = age + 1");
  EXPECT_EQ(run("SELECT id FROM people WHERE age + 63 = 70"), Lines{"6"});
}

TEST_F(Bounds, Regions) {
  expect_list_limit(limits::regions - 1, "regions",
                    "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON ({})", "{}");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  run("INSERT INTO t VALUES " + numbered(5000, ", ", "({0}, -{0})"));
  EXPECT_TRUE(is_refused("ALTER TABLE t SPLIT AT (4500)", "regions"));
  run("ALTER TABLE t MERGE AT (7)");
  expect_number_limit(limits::regions, "regions", "ALTER TABLE t SPLIT INTO {} REGIONS");
  EXPECT_EQ(run("SHOW REGIONS ON t").size(), limits::regions);
  EXPECT_EQ(run("SELECT /*+ INDEX(t by_v) */ k FROM t ORDER BY v LIMIT 1 OFFSET 4000"),
            Lines{"999"});
}

TEST_F(Bounds, SaltBuckets) {
  expect_number_limit(limits::salt_buckets, "256",
                      "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SALT_BUCKETS={}");
  expect_number_limit(limits::salt_buckets, "256", "CREATE INDEX by_v ON t (v) SALT_BUCKETS={}");
  run("INSERT INTO t VALUES " + numbered(5000, ", ", "({0}, -{0})"));
  EXPECT_EQ(run("SELECT k FROM t ORDER BY k LIMIT 1 OFFSET 4000"), Lines{"4000"});
  EXPECT_EQ(run("SELECT k FROM t ORDER BY v LIMIT 1 OFFSET 4000"), Lines{"999"});
}

}  // namespace
}  // namespace regiondb::test
