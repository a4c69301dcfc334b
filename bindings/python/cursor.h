#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "bindings/python/connection.h"

namespace regiondb::python {

/// DB-API's cursor. A call that finds another under way on it fails.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<Connection> connection) : connection(std::move(connection)) {
    this->connection->check_open();
  }
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { forget_answer(); }

  void execute(const py::str& sql, py::handle parameters);
  void execute_many(const py::str& sql, const py::iterable& parameter_sets);
  /// None after the last row.
  py::object fetch_one();
  py::list fetch(std::size_t most_rows);
  void close();

  [[nodiscard]] py::object description() const;
  [[nodiscard]] std::int64_t row_count() const { return answer_.changed; }

  const std::shared_ptr<Connection> connection;
  std::size_t array_size = 1;

 private:
  class Call;

  void forget_answer() noexcept;
  py::object next_row();

  Answer answer_;
  /// Of the page's values.
  std::size_t fetched_ = 0;
  bool is_busy_ = false;
  bool is_closed_ = false;
};

}  // namespace regiondb::python
