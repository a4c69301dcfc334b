#pragma once

#include <sqlite3.h>

#include <cstdlib>
#include <memory>

#include "tests/query/sql_test.h"

namespace regiondb::test {

class Sqlite {
 public:
  Sqlite() {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    database_.reset(opened);
    run("PRAGMA case_sensitive_like=ON");
  }

  Lines run(const std::string& sql) {
    sqlite3_stmt* prepared = nullptr;
    sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
    Lines lines;
    int status = SQLITE_ERROR;
    while (prepared != nullptr && (status = sqlite3_step(prepared)) == SQLITE_ROW) {
      lines.push_back(list_of(sqlite3_column_count(prepared), " | ", [&](std::size_t i) {
        return value_at(prepared, static_cast<int>(i)).to_string();
      }));
    }
    if (status != SQLITE_DONE)
      throw std::runtime_error(sqlite3_errmsg(database_.get()) + (": " + sql));
    return lines;
  }

 private:
  static Value value_at(sqlite3_stmt* row, int column) {
    switch (sqlite3_column_type(row, column)) {
      case SQLITE_NULL:
        return nullptr;
      case SQLITE_INTEGER:
        return sqlite3_column_int64(row, column);
      case SQLITE_FLOAT:
        return sqlite3_column_double(row, column);
      default:
        return reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    }
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

/// REGIONDB_SEED tries other statements.
inline unsigned judge_seed() {
  const char* text = std::getenv("REGIONDB_SEED");
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : 1;
}

}  // namespace regiondb::test
