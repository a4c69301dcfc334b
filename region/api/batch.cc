#include "region/access.h"
#include "region/write/write.h"

namespace regiondb {

using region::Access;
using region::Operation;

Batch::Batch() = default;
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

Batch& Batch::insert(const Table& table, Fields row) {
  steps_.push_back({Operation::insert, Access::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::upsert(const Table& table, Fields row) {
  steps_.push_back({Operation::upsert, Access::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::replace(const Table& table, Fields row) {
  steps_.push_back({Operation::replace, Access::handle_of(table), std::move(row)});
  return *this;
}

Batch& Batch::erase(const Table& table, Key key) {
  steps_.push_back({Operation::erase, Access::handle_of(table), {}, std::move(key)});
  return *this;
}

Batch& Batch::modify(const Table& table, Key key, Modifier modifier) {
  steps_.push_back(
      {Operation::modify, Access::handle_of(table), {}, std::move(key), std::move(modifier)});
  return *this;
}

Batch& Batch::require(const Table& table, Key key, Expression condition) {
  steps_.push_back(
      {Operation::require, Access::handle_of(table), {}, std::move(key), {}, std::move(condition)});
  return *this;
}

Batch& Batch::require_absent(const Table& table, Key key) {
  steps_.push_back({Operation::require_absent, Access::handle_of(table), {}, std::move(key)});
  return *this;
}

std::size_t Batch::size() const { return steps_.size(); }
void Batch::clear() { steps_.clear(); }

}  // namespace regiondb
