#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/store_test.h"

namespace regiondb::test {

using Lines = std::vector<std::string>;

inline std::string line_of(const Row& row) {
  std::string line;
  for (const Value& value : row.values()) {
    line += (&value == row.values().data() ? "" : " | ") + value.to_string();
  }
  return line;
}

/// The rows that are left, or the error that ends them.
inline Result<Lines> read_all(Result<Reply> reply) {
  if (!reply.ok()) return reply.error();
  Lines lines;
  while (true) {
    const auto row = reply.value().next();
    if (!row.ok()) return row.error();
    if (row.value() == nullptr) return lines;
    lines.push_back(line_of(*row.value()));
  }
}

/// `item(0)` to `item(count - 1)`, with `separator` between them.
template <typename Item>
std::string list_of(std::size_t count, std::string_view separator, const Item& item) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text.append(i > 0 ? separator : "").append(item(i));
  return text;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  return list_of(count, "", [&](std::size_t) { return text; });
}

class SqlTest : public StoreTest {
 protected:
  Session& session() {
    if (!session_) session_.emplace(store());
    return *session_;
  }

  Result<Lines> attempt(std::string_view sql, const std::vector<Value>& parameters = {}) {
    return read_all(session().execute(sql, parameters));
  }
  Lines run(std::string_view sql, const std::vector<Value>& parameters = {}) {
    return attempt(sql, parameters).value();
  }

  /// The number after `label` in the statement's EXPLAIN ANALYZE.
  std::uint64_t counter(const std::string& sql, const std::string& label) {
    for (const std::string& line : run("EXPLAIN ANALYZE " + sql)) {
      if (line.starts_with(label)) return std::stoull(line.substr(label.size() + 1));
    }
    throw std::invalid_argument("no figure named " + label);
  }

 private:
  std::optional<Session> session_;
};

}  // namespace regiondb::test
