#include "region/api/handles.h"

namespace regiondb {

using region::Handles;
using region::WriteKind;

Batch::Batch() = default;
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch& Batch::insert(const Table& table, Fields row) {
  steps_.push_back({WriteKind::insert, Handles::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::upsert(const Table& table, Fields row) {
  steps_.push_back({WriteKind::upsert, Handles::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::replace(const Table& table, Fields row) {
  steps_.push_back({WriteKind::replace, Handles::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::erase(const Table& table, Key key) {
  steps_.push_back({WriteKind::erase, Handles::handle_of(table), {}, std::move(key)});
  return *this;
}

Batch& Batch::modify(const Table& table, Key key, Modifier modifier) {
  steps_.push_back(
      {WriteKind::modify, Handles::handle_of(table), {}, std::move(key), std::move(modifier)});
  return *this;
}

Batch& Batch::require(const Table& table, Key key, Expression condition) {
  steps_.push_back({WriteKind::require,
                    Handles::handle_of(table),
                    {},
                    std::move(key),
                    {},
                    std::move(condition)});
  return *this;
}

Batch& Batch::require_absent(const Table& table, Key key) {
  steps_.push_back({WriteKind::require_absent, Handles::handle_of(table), {}, std::move(key)});
  return *this;
}

std::size_t Batch::size() const { return steps_.size(); }
void Batch::clear() { steps_.clear(); }

}  // namespace regiondb
