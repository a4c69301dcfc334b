// Runs each file of cases/ on a new store. A statement ends with a line that ends in a semicolon,
// and the lines after it that start with ">" are its outcome. "@tenant NAME" starts a tenant's
// session, and "@admin" an ordinary one. With REGIONDB_REWRITE set, the outcomes are written back.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

std::string outcome_of(Session& session, const std::string& sql) {
  Result<Reply> reply = session.execute(sql);
  Lines lines;
  if (reply.ok()) {
    const Reply& done = reply.value();
    if (done.changed() > 0) lines.push_back(fmt::format("changed {}", done.changed()));
    for (const std::string& notice : done.notices()) lines.push_back("notice: " + notice);
    if (sql.find("-- columns") != std::string::npos) {
      for (const Column& column : done.columns()) {
        lines.push_back(fmt::format("column {}: {}", column.name, column.type.to_sql()));
      }
    }
  }
  const Result<Lines> rows = read_all(std::move(reply));
  if (!rows.ok()) {
    return fmt::format("> {}: {}\n", to_string(rows.error().code), rows.error().to_string());
  }
  lines.insert(lines.end(), rows.value().begin(), rows.value().end());
  std::string text;
  for (const std::string& line : lines) {
    text += line.starts_with("time: ") ? "> time: ...\n" : "> " + line + "\n";
  }
  return text;
}

class Cases : public StoreTest, public testing::WithParamInterface<std::string> {};

TEST_P(Cases, GiveTheirOutcomes) {
  const std::string file = fmt::format("{}/{}.sql", QUERY_CASES, GetParam());
  std::stringstream expected;
  expected << std::ifstream(file).rdbuf();
  Session session(store());
  std::string actual;
  std::string sql;
  for (std::string line; std::getline(expected, line);) {
    if (line.starts_with('>')) continue;
    actual += line + "\n";
    if (line.starts_with('@')) {
      session = line == "@admin" ? Session(store()) : Session(store(), {line.substr(8)});
    } else if (!line.empty() && !line.starts_with('#')) {
      sql += (sql.empty() ? "" : "\n") + line;
      if (line.ends_with(';')) actual += outcome_of(session, std::exchange(sql, ""));
    }
  }
  ASSERT_FALSE(actual.empty());
  if (std::getenv("REGIONDB_REWRITE") != nullptr) std::ofstream(file) << actual;
  EXPECT_EQ(expected.str(), actual);
}

Lines case_names() {
  Lines names;
  for (const auto& file : std::filesystem::directory_iterator(QUERY_CASES)) {
    names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Sql, Cases, testing::ValuesIn(case_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace regiondb::test
