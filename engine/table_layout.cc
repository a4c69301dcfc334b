#include "engine/table_layout.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"
#include "regiondb/limits.h"

namespace regiondb::engine {

char salt_of(std::string_view bytes, std::uint32_t buckets) {
  return static_cast<char>(hash_bytes(bytes) % buckets);
}

std::string describe(std::span<const Value> values) {
  constexpr std::size_t most_characters = 80;
  std::string text;
  for (const Value& value : values) {
    const std::string whole = value.to_sql();
    const std::string_view shown = characters(whole, 0, most_characters);
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", shown, shown == whole ? "" : "...");
  }
  return "(" + text + ")";
}

TableLayout::TableLayout(std::uint64_t id, TableSpec spec, std::vector<std::uint64_t> column_ids,
                         const Epochs& epochs, std::optional<Extents> extents)
    : id_(id),
      spec_(std::move(spec)),
      column_ids_(std::move(column_ids)),
      epochs_(epochs),
      extents_(std::move(extents).value_or(Extents(id))) {
  check_name("table", name());
  if (spec_.salt_buckets > limits::salt_buckets) {
    fail(ErrorCode::limit_exceeded, "table {} cannot have {} salt buckets; the limit is {}", name(),
         spec_.salt_buckets, limits::salt_buckets);
  }
  check_columns();
  check_key();
  check_retention();
  check_identity();
  bind_checks();

  put_number(prefix_, id_);
  columns_ = std::make_shared<const std::vector<Column>>(spec_.columns);
  std::vector<std::size_t> packed;
  for (std::size_t position = 0; position < spec_.columns.size(); ++position) {
    if (!is_key(position)) packed.push_back(position);
  }
  codec_ = codec_for(std::move(packed));
}

void TableLayout::check_columns() {
  if (spec_.columns.size() > limits::columns) {
    fail(ErrorCode::limit_exceeded, "table {} cannot have {} columns; the limit is {}", name(),
         spec_.columns.size(), limits::columns);
  }
  for (std::size_t position = 0; position < spec_.columns.size(); ++position) {
    Column& column = spec_.columns[position];
    check_name("column", column.name);
    check_type(column.type);
    if (!position_by_folded_name_.emplace(folded_name(column.name), position).second) {
      fail(ErrorCode::already_exists, "table {} already has a column named {}", name(),
           column.name);
    }
    if (!column.default_value.is_null()) fit(position, column.default_value);
  }
}

void TableLayout::check_key() {
  if (spec_.key.empty()) fail(ErrorCode::invalid_argument, "table {} needs a primary key", name());
  if (spec_.key.size() > limits::key_parts) {
    fail(ErrorCode::limit_exceeded, "the primary key of table {} has {} columns; the limit is {}",
         name(), spec_.key.size(), limits::key_parts);
  }
  if (spec_.multi_tenant && spec_.key.size() < 2) {
    fail(ErrorCode::invalid_argument,
         "multi-tenant table {} needs a primary key of the tenant and at least one more column",
         name());
  }
  for (KeyColumn& part : spec_.key) {
    const std::size_t position = position_of(part.name);
    if (is_key(position)) {
      fail(ErrorCode::invalid_argument, "the primary key of table {} names {} twice", name(),
           part.name);
    }
    Column& column = spec_.columns[position];
    column.nullable = false;
    part.name = column.name;
    key_positions_.push_back(position);
    key_parts_.push_back({column.type, part.direction});
  }
}

void TableLayout::check_retention() {
  Retention& retention = spec_.retention;
  if (retention.versions < 1 || retention.versions > limits::versions) {
    fail(retention.versions < 1 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
         "table {} can keep from 1 to {} versions of a row, not {}", name(), limits::versions,
         retention.versions);
  }
  if (!retention.ttl_column.empty())
    retention.ttl_column = spec_.columns[position_of(retention.ttl_column)].name;
  expiry_ = Expiry(spec_, epochs_);
  if (const auto column = expiry_.column(); column && !is_key(*column))
    expiry_codec_ = codec_for({*column});
}

void TableLayout::check_identity() {
  if (!spec_.identity_column.empty()) {
    identity_ = position_of(spec_.identity_column);
    Column& column = spec_.columns[*identity_];
    if (!is_integer(column.type) || !column.default_value.is_null()) {
      fail(ErrorCode::invalid_argument,
           "identity column {} of table {} must be INTEGER or BIGINT, with no default", column.name,
           name());
    }
    column.nullable = false;
    spec_.identity_column = column.name;
  }
  if (spec_.hides_key && (key_positions_.size() > 1 || key_positions_[0] != identity_)) {
    fail(ErrorCode::invalid_argument, "table {} can hide only a key that is its identity column",
         name());
  }
}

void TableLayout::bind_checks() {
  for (const Check& check : spec_.checks) {
    if (!check.name.empty()) check_name("check", check.name);
    const Type type = checks_.emplace_back(check.condition, spec_.columns).type();
    if (type.kind == Type::Kind::boolean) continue;
    fail(ErrorCode::type_mismatch, "a CHECK of table {} must be BOOLEAN, not {}", name(),
         type.to_sql());
  }
}

bool TableLayout::is_key(std::size_t position) const {
  return std::ranges::find(key_positions_, position) != key_positions_.end();
}

std::size_t TableLayout::position_of(std::string_view column, std::size_t guess) const {
  if (guess < spec_.columns.size() && spec_.columns[guess].name == column) return guess;
  const auto found = position_by_folded_name_.find(folded_name(column));
  if (found != position_by_folded_name_.end()) return found->second;

  std::vector<std::string> known;
  known.reserve(spec_.columns.size());
  for (const Column& other : spec_.columns) known.push_back(other.name);
  fail(ErrorCode::not_found, "no column named {} in table {}{}", column, name(),
       suggestion(column, known));
}

RowCodec TableLayout::codec_for(std::vector<std::size_t> positions) const {
  std::ranges::sort(positions);
  std::vector<RowCodec::Slot> slots;
  for (const std::size_t position : positions) {
    const Column& column = spec_.columns[position];
    slots.push_back({column_ids_[position], position, column.type, column.default_value});
  }
  return RowCodec(std::move(slots));
}

void TableLayout::fit(std::size_t position, Value& value) const {
  const Column& column = spec_.columns[position];
  check_null(position, value);
  try {
    assign_as(value, column.type);
  } catch (const Exception& misfit) {
    fail(misfit.error().code, "column {} of table {}: {}", column.name, name(),
         misfit.error().message);
  }
  // A key has one zero. If a row had two, an index would not give the same answer as a scan.
  if (value.is<double>() && value.as<double>() == 0) value = 0.0;
}

void TableLayout::check_constraints(std::span<const Value> row) const {
  for (const RowCodec::Slot& slot : codec_.slots()) check_null(slot.position, row[slot.position]);
  for (std::size_t check = 0; check < checks_.size(); ++check) enforce(check, row);
}

void TableLayout::enforce(std::size_t check, std::span<const Value> row) const {
  if (checks_[check].evaluate(row) != Value(false)) return;
  Key used;
  for (const std::size_t position : checks_[check].columns_used()) used.push_back(row[position]);
  const auto& [condition, title] = spec_.checks[check];
  fail(ErrorCode::constraint, "{}CHECK ({}) of table {} refuses {}",
       title.empty() ? "" : "constraint " + title + " ", condition.to_sql(), name(),
       describe(used));
}

void TableLayout::check_null(std::size_t position, const Value& value) const {
  const Column& column = spec_.columns[position];
  if (column.nullable || !value.is_null()) return;
  fail(ErrorCode::constraint, "column {} of table {} cannot be NULL", column.name, name());
}

void TableLayout::check_row_bytes(std::size_t packed_bytes) const {
  if (packed_bytes <= limits::row_bytes) return;
  fail(ErrorCode::limit_exceeded, "a row of table {} has {} bytes; the limit is {}", name(),
       packed_bytes, limits::row_bytes);
}

void TableLayout::make_row_key(std::span<const Value> row, std::string& row_key) const {
  row_key = prefix_;
  if (spec_.salt_buckets > 0) row_key += '\0';
  for (std::size_t part = 0; part < key_parts_.size(); ++part) {
    put_key_part(row_key, row[key_positions_[part]], key_parts_[part]);
  }
  const std::string_view primary_key = primary_key_of(row_key);
  if (primary_key.size() > limits::key_bytes) {
    fail(ErrorCode::limit_exceeded, "a primary key of table {} has {} bytes; the limit is {}",
         name(), primary_key.size(), limits::key_bytes);
  }
  if (spec_.salt_buckets > 0) row_key[prefix_.size()] = salt_of(primary_key, spec_.salt_buckets);
  move_to_extent(row_key);
}

void TableLayout::make_row_key(std::string_view primary_key, std::string& row_key) const {
  row_key = prefix_;
  if (spec_.salt_buckets > 0) row_key += salt_of(primary_key, spec_.salt_buckets);
  row_key += primary_key;
  move_to_extent(row_key);
}

void TableLayout::move_to_extent(std::string& row_key) const {
  const std::uint64_t id = extents_.id_at(place_of(row_key));
  if (id == id_) return;
  std::string prefix;
  put_number(prefix, id);
  row_key.replace(0, prefix_.size(), prefix);
}

void TableLayout::pack(std::span<const Value> row, std::string& packed,
                       std::string_view dynamic) const {
  check_constraints(row);
  packed.clear();
  codec_.pack(row, packed);
  if (!dynamic.empty()) {
    RowParts parts(packed);
    parts.dynamic = dynamic;
    packed = parts.packed();
  }
  check_row_bytes(packed.size());
}

void TableLayout::unpack(std::string_view primary_key, std::string_view packed,
                         std::span<Value> row, std::span<const std::uint8_t> wanted) const {
  unpack_key(primary_key, row);
  codec_.unpack(packed, row, wanted);
}

void TableLayout::unpack_key(std::string_view primary_key, std::span<Value> row) const {
  for (std::size_t part = 0; part < key_parts_.size(); ++part) {
    take_key_part(primary_key, key_parts_[part], row[key_positions_[part]]);
  }
}

void TableLayout::unpack_time_and_dynamic(std::string_view packed, Row& row) const {
  row.set_time(time_of(packed));
  row.dynamic_columns() = unpack_dynamic(RowParts(packed).dynamic);
}

void TableLayout::unpack_whole(std::string_view primary_key, std::string_view packed,
                               Row& row) const {
  unpack(primary_key, packed, row.values());
  unpack_time_and_dynamic(packed, row);
}

std::optional<Timestamp> TableLayout::time_of(std::string_view packed) const {
  if (!retention().is_timed()) return std::nullopt;
  const std::optional<Timestamp> time = RowParts(packed).time;
  return time ? time : epochs_.timed;
}

Timestamp TableLayout::deadline_of(std::string_view primary_key, std::string_view packed) const {
  if (!expiry_.is_on()) return never;
  std::vector<Value> row(expiry_.column() ? spec_.columns.size() : 0);
  if (expiry_.column()) {
    expiry_codec_.slots().empty() ? unpack_key(primary_key, row)
                                  : expiry_codec_.unpack(packed, row);
  }
  return expiry_.deadline_of(row, RowParts(packed).time);
}

Key TableLayout::decode_key(std::string_view primary_key) const {
  Key key;
  for (const KeyPart part : key_parts_) {
    if (!primary_key.empty()) take_key_part(primary_key, part, key.emplace_back());
  }
  return key;
}

std::string TableLayout::encode_point(const Key& point) const {
  std::span<const Value> parts = point;
  std::string place;
  if (spec_.salt_buckets > 0 && !parts.empty()) {
    const std::int64_t bucket = parts[0].is<std::int64_t>() ? parts[0].as<std::int64_t>() : -1;
    if (bucket < 0 || bucket >= spec_.salt_buckets) {
      fail(ErrorCode::invalid_argument,
           "table {} is salted, so a point begins with a bucket from 0 to {}; {} does not", name(),
           spec_.salt_buckets - 1, describe(point));
    }
    parts = parts.subspan(1);
    // The first bucket starts where the table does.
    if (bucket > 0 || !parts.empty()) place += static_cast<char>(bucket);
  }
  if (point.empty() || parts.size() > key_parts_.size()) {
    fail(ErrorCode::invalid_argument, "a point in table {} needs from 1 to {} key parts, not {}",
         name(), key_parts_.size(), parts.size());
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    Value value = parts[part];
    fit(key_positions_[part], value);
    put_key_part(place, value, key_parts_[part]);
  }
  if (place.size() > limits::key_bytes + 1) {
    fail(ErrorCode::limit_exceeded, "a point in table {} has {} bytes; the limit is {}", name(),
         place.size(), limits::key_bytes);
  }
  return place;
}

Key TableLayout::decode_point(std::string_view place) const {
  if (spec_.salt_buckets == 0 || place.empty()) return decode_key(place);
  Key point = decode_key(place.substr(1));
  point.emplace(point.begin(), static_cast<std::uint8_t>(place[0]));
  return point;
}

}  // namespace regiondb::engine
