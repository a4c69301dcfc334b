#include "bindings/python/cursor.h"

#include "bindings/python/values.h"

namespace regiondb::python {
namespace {

py::tuple describe(const Column& column) {
  const Type type = column.type;
  const std::string name = type.to_sql();
  const auto known = [](bool is_known, std::uint32_t number) {
    return is_known ? py::object(py::int_(number)) : py::none();
  };
  const bool is_decimal = type.kind == Type::Kind::decimal;
  return py::make_tuple(column.name, name.substr(0, name.find('(')), py::none(),
                        known(type.length > 0, type.length), known(is_decimal, type.precision),
                        known(is_decimal, type.scale), py::none());
}

}  // namespace

/// Keeps out other threads, and Python code that the call itself runs, such as a generator.
class Cursor::Call {
 public:
  explicit Call(Cursor& cursor) : cursor_(cursor) {
    cursor.connection->check_open();
    if (cursor.is_closed_) throw Unusable("the cursor is closed");
    if (std::exchange(cursor.is_busy_, true)) {
      throw Unusable("the cursor is in use by another call; give each thread its own");
    }
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (cursor_.is_closed_) cursor_.forget_answer();
    cursor_.is_busy_ = false;
  }

 private:
  Cursor& cursor_;
};

void Cursor::execute(const py::str& sql, py::handle parameters) {
  const Call call(*this);
  forget_answer();
  const std::string_view text = utf8_of(sql);
  const std::vector<Value> values = to_parameters(parameters);
  answer_ = connection->run([&](Link& link) { return link.execute(text, values); });
}

void Cursor::execute_many(const py::str& sql, const py::iterable& parameter_sets) {
  constexpr std::size_t most_sets = 1000;
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const Call call(*this);
  forget_answer();
  const std::string_view text = utf8_of(sql);
  std::vector<std::vector<Value>> sets;
  std::size_t bytes = 0;
  std::uint64_t changed = 0;
  const auto write = [&] {
    // Iterating over a list runs no Python code that would.
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    changed += connection->run([&](Link& link) { return link.execute_many(text, sets); });
    sets.clear();
    bytes = 0;
  };
  for (const py::handle set : parameter_sets) {
    for (const Value& value : sets.emplace_back(to_parameters(set))) bytes += bytes_of(value);
    if (sets.size() == most_sets || bytes >= most_bytes) write();
  }
  write();
  answer_.changed = static_cast<std::int64_t>(changed);
}

py::object Cursor::fetch_one() {
  const Call call(*this);
  return next_row();
}

py::list Cursor::fetch(std::size_t most_rows) {
  const Call call(*this);
  py::list rows;
  while (rows.size() < most_rows) {
    const py::object row = next_row();
    if (row.is_none()) break;
    rows.append(row);
  }
  return rows;
}

py::object Cursor::next_row() {
  if (!answer_.columns) {
    fail(ErrorCode::invalid_argument, "there are no rows to fetch: the cursor has run no query");
  }
  Page& page = answer_.page;
  if (fetched_ == page.values.size() && page.rest != 0) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    page = connection->run([query = page.rest](Link& link) { return link.read_on(query); });
    fetched_ = 0;
  }
  if (fetched_ == page.values.size()) return py::none();
  const std::size_t width = answer_.columns->size();
  return to_tuple(std::span(page.values).subspan(std::exchange(fetched_, fetched_ + width), width));
}

void Cursor::close() {
  is_closed_ = true;
  if (!is_busy_) forget_answer();
}

void Cursor::forget_answer() noexcept {
  fetched_ = 0;
  connection->abandon(std::exchange(answer_, {}).page.rest);
}

py::object Cursor::description() const {
  const auto columns = answer_.columns;
  if (!columns) return py::none();
  py::list described;
  for (const Column& column : *columns) described.append(describe(column));
  return py::tuple(described);
}

}  // namespace regiondb::python
