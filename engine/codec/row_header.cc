#include "engine/codec/row_header.h"

#include <map>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

constexpr std::uint8_t has_time = 1;
constexpr std::uint8_t has_dynamic = 2;

}  // namespace

RowParts::RowParts(std::string_view packed) {
  if (packed.empty()) return;
  const std::uint8_t flags = take_byte(packed);
  if (flags > (has_time | has_dynamic)) fail_damaged("a row has unknown flags");
  if ((flags & has_time) != 0) time = take_time(packed);
  if ((flags & has_dynamic) != 0) dynamic = take_string(packed);
  fields = packed;
}

std::string RowParts::packed() const {
  std::string out(1,
                  static_cast<char>((time ? has_time : 0) | (dynamic.empty() ? 0 : has_dynamic)));
  out.reserve(2 * sizeof(Timestamp) + dynamic.size() + fields.size());
  if (time) put_time(out, *time);
  if (!dynamic.empty()) put_string(out, dynamic);
  out += fields;
  return out;
}

void set_time(std::string& packed, std::optional<Timestamp> time) {
  RowParts parts(packed);
  if (std::exchange(parts.time, time) != time) packed = parts.packed();
}

std::string pack_dynamic(std::vector<DynamicColumn> columns) {
  std::map<std::string, const DynamicColumn*> by_name;
  for (DynamicColumn& column : columns) {
    if (column.value.is_null()) continue;
    check_name("column", column.name);
    check_type(column.type);
    if (const auto fitted = guarded([&] { assign_as(column.value, column.type); }); !fitted.ok()) {
      fail(fitted.error().code, "dynamic column {}: {}", column.name, fitted.error().message);
    }
    if (!by_name.emplace(folded_name(column.name), &column).second) {
      fail(ErrorCode::invalid_argument, "dynamic column {} is given twice", column.name);
    }
    if (by_name.size() > limits::columns) {
      fail(ErrorCode::limit_exceeded, "a row cannot have more than {} dynamic columns",
           limits::columns);
    }
  }
  std::string out;
  for (const auto& [folded, column] : by_name) {
    put_string(out, column->name);
    put_type(out, column->type);
    put_value(out, column->value);
  }
  return out;
}

std::vector<DynamicColumn> unpack_dynamic(std::string_view packed) {
  std::vector<DynamicColumn> columns;
  while (!packed.empty()) {
    columns.push_back({std::string(take_string(packed)), take_type(packed), take_value(packed)});
  }
  return columns;
}

void put_time(std::string& out, Timestamp time) {
  put_fixed(out, static_cast<std::uint64_t>(time.time_since_epoch().count()));
}

Timestamp take_time(std::string_view& in) {
  constexpr std::chrono::microseconds end =
      Date(std::chrono::year(10000) / 1 / 1).time_since_epoch();
  const std::uint64_t microseconds = take_fixed(in);
  if (std::cmp_greater_equal(microseconds, end.count())) fail_damaged("a time is out of range");
  return Timestamp(std::chrono::microseconds(microseconds));
}

}  // namespace regiondb::engine
