#include "engine/expiry.h"

#include <utility>

#include "engine/failure.h"
#include "engine/value/convert.h"
#include "regiondb/limits.h"

namespace regiondb::engine {

Expiry::Expiry(const TableSpec& table, const Epochs& epochs)
    : ttl_(table.retention.ttl), since_(epochs.ttl) {
  const auto column = table.find_column(table.retention.ttl_column);
  if (column && !is_time(table.columns[*column].type)) {
    fail(ErrorCode::type_mismatch,
         "the TTL of table {} must count from a DATE or TIMESTAMP, but {} is {}", table.name,
         table.columns[*column].name, table.columns[*column].type.to_sql());
  }
  if (!ttl_) return;
  if (ttl_->count() < (column ? 0 : 1)) {
    fail(ErrorCode::invalid_argument,
         "with a TTL of {} seconds, table {} could hold no row; without a TTL it keeps them for "
         "ever",
         ttl_->count(), table.name);
  }
  if (std::cmp_greater(ttl_->count(), limits::ttl_seconds)) {
    fail(ErrorCode::limit_exceeded, "table {} cannot have a TTL of {} seconds; the limit is {}",
         table.name, ttl_->count(), limits::ttl_seconds);
  }
  column_ = column;
}

Timestamp Expiry::start_of(std::span<const Value> row, std::optional<Timestamp> written) const {
  if (!ttl_) return never;
  if (!column_) return time_to_carry(written).value_or(since_);
  const Value& value = row[*column_];
  if (value.is_null()) return never;
  return value.is<Date>() ? Timestamp(value.as<Date>()) : value.as<Timestamp>();
}

}  // namespace regiondb::engine
