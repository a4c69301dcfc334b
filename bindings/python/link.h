#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/session.h"

namespace regiondb::python {

/// Some of a query's rows, read ahead so that the GIL is not released for each.
struct Page {
  /// Row after row.
  std::vector<Value> values{};
  /// Names the query for `Link::read_on`; 0 after its last row.
  std::uint64_t rest = 0;
};

struct Answer {
  /// Null unless the statement returns rows.
  std::shared_ptr<const std::vector<Column>> columns{};
  /// -1 unless it is a write.
  std::int64_t changed = -1;
  Page page{};
};

/// A Session under DB-API's rules for transactions, with its prepared statements and its unfinished
/// queries. It knows no Python. One thread at a time may use it.
class Link {
 public:
  explicit Link(const Store& store) : session(store) {}

  Answer execute(std::string_view sql, const std::vector<Value>& parameters);
  std::uint64_t execute_many(std::string_view sql, std::span<const std::vector<Value>> sets);
  Page read_on(std::uint64_t query);
  void abandon(std::uint64_t query) { queries_.erase(query); }

  /// These do nothing where there is nothing to do.
  void begin();
  void commit();
  void rollback();

  Session session;
  bool autocommit = false;

 private:
  struct Prepared {
    Statement statement;
    /// Of its last run, to spare a copy for each.
    std::shared_ptr<const std::vector<Column>> columns{};
  };

  Prepared& prepare(std::string_view sql);

  Statement begin_ = session.prepare("BEGIN").value();
  Statement commit_ = session.prepare("COMMIT").value();
  Statement rollback_ = session.prepare("ROLLBACK").value();
  std::map<std::string, Prepared, std::less<>> prepared_;
  std::size_t prepared_bytes_ = 0;
  std::map<std::uint64_t, Reply> queries_;
  std::uint64_t last_query_ = 0;
};

/// About what it takes in memory.
std::size_t bytes_of(const Value& value);

}  // namespace regiondb::python
