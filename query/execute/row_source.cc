#include "query/execute/row_source.h"

#include <algorithm>

#include "engine/codec/key_codec.h"

namespace regiondb::query {
namespace {

class ListedRows : public RowSource {
 public:
  ListedRows(std::shared_ptr<const std::vector<Column>> columns, std::vector<Key> rows)
      : row_(std::move(columns)), rows_(std::move(rows)) {}

  const Row* next() override {
    if (next_ == rows_.size()) return nullptr;
    std::ranges::move(rows_[next_++], row_.values().begin());
    return &row_;
  }

 private:
  Row row_;
  std::vector<Key> rows_;
  std::size_t next_ = 0;
};

}  // namespace

Rows listed_rows(std::shared_ptr<const std::vector<Column>> columns, std::vector<Key> rows) {
  return std::make_unique<ListedRows>(std::move(columns), std::move(rows));
}

void put_sort_key(std::string& out, std::span<const SortKey> keys, const engine::Inputs& inputs) {
  Value scratch;
  for (const SortKey& key : keys) {
    const Value& value = engine::evaluate(*key.expression, inputs, scratch);
    if (key.nulls_largest) put_sort_value(out, value.is_null(), Type::boolean(), key.direction);
    put_sort_value(out, value, key.expression->type, key.direction);
  }
}

void put_sort_value(std::string& out, const Value& value, Type type, Direction direction) {
  engine::put_key_part(out, value, {type, direction});
}

std::size_t content_bytes(const Value& value) {
  if (value.is<std::string>()) return value.as<std::string>().size();
  return value.is<Bytes>() ? value.as<Bytes>().data.size() : 0;
}

}  // namespace regiondb::query
