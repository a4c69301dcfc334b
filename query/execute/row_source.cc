#include "query/execute/row_source.h"

#include <algorithm>

#include "engine/codec/key_codec.h"
#include "engine/value/decimal.h"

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

/// The nearest value of the type, and on which side of that the number lies. Only a number with a
/// scale of its own lies beside it, and goes on with its whole part and its fraction.
void put_sort_decimal(std::string& out, Decimal number, Type type, Direction direction) {
  const auto put = [&](Int128 units) {
    engine::put_key_part(out, Decimal{units, type.scale}, {type, direction});
  };
  const Decimal nearest =
      number.scale == type.scale ? number : engine::nearest_at_scale(number, type.scale);
  const auto side = engine::compare_decimals(number, nearest);
  put(nearest.unscaled);
  if (side == 0) return put(0);
  put(side < 0 ? -1 : 1);
  const Int128 one = engine::power_of_ten(number.scale);
  put(number.unscaled / one);
  put(number.unscaled % one * engine::power_of_ten(engine::max_decimal_digits - number.scale));
}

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
  if (value.is<Decimal>()) return put_sort_decimal(out, value.as<Decimal>(), type, direction);
  engine::put_key_part(out, value, {type, direction});
}

std::size_t content_bytes(const Value& value) {
  if (value.is<std::string>()) return value.as<std::string>().size();
  return value.is<Bytes>() ? value.as<Bytes>().data.size() : 0;
}

}  // namespace regiondb::query
