#include "engine/codec/row_codec.h"

#include <bit>

#include "engine/codec/bytes.h"
#include "engine/codec/row_header.h"
#include "engine/codec/stored_value.h"
#include "engine/codec/varint.h"

namespace regiondb::engine {
namespace {

constexpr char no_row_flags = 0;

/// The low bits of a field's header: all that a reader needs to pass over its value.
enum class Wire : std::uint8_t { null = 0, varint = 1, eight_bytes = 2, counted_bytes = 3 };
constexpr int wire_bits = 2;

Wire wire_of(Type type) {
  switch (type.kind) {
    case Type::Kind::float64:
      return Wire::eight_bytes;
    case Type::Kind::varchar:
    case Type::Kind::varbinary:
      return Wire::counted_bytes;
    default:
      return Wire::varint;
  }
}

/// Walks the fields of a packed row, whose column ids ascend.
class FieldReader {
 public:
  explicit FieldReader(std::string_view packed) : rest_(packed) {
    if (!rest_.empty() && take_byte(rest_) != no_row_flags) rest_ = RowParts(packed).fields;
    read_header();
  }

  /// Passes over smaller ids, and tells whether the next field has this one.
  bool seek(std::uint64_t column_id) {
    while (!at_end_ && column_id_ < column_id) skip();
    return !at_end_ && column_id_ == column_id;
  }

  void skip_rest() {
    while (!at_end_) skip();
  }

  void take(Type type, Value& into) {
    if (wire_ != Wire::null && wire_ != wire_of(type))
      fail_damaged("a value is not of its column's type");
    switch (wire_) {
      case Wire::null:
        into.variant() = std::monostate{};
        break;
      case Wire::varint:
        load_integer(unzigzag(take_varint(rest_)), type, into);
        break;
      case Wire::eight_bytes:
        into.variant() = std::bit_cast<double>(take_fixed(rest_));
        break;
      case Wire::counted_bytes:
        load_bytes(take_bytes(rest_, take_size()), type, into);
        break;
    }
    read_header();
  }

 private:
  std::uint64_t take_size() {
    const UInt128 size = take_varint(rest_);
    if (size > rest_.size()) fail_damaged("a row ends too soon");
    return static_cast<std::uint64_t>(size);
  }

  void skip() {
    switch (wire_) {
      case Wire::null:
        break;
      case Wire::varint:
        take_varint(rest_);
        break;
      case Wire::eight_bytes:
        take_bytes(rest_, sizeof(double));
        break;
      case Wire::counted_bytes:
        rest_.remove_prefix(take_size());
        break;
    }
    read_header();
  }

  void read_header() {
    at_end_ = rest_.empty();
    if (at_end_) return;
    const UInt128 header = take_varint(rest_);
    const UInt128 id = header >> wire_bits;
    if (id < least_next_id_ || id >= UINT64_MAX) fail_damaged("a row's columns are out of order");
    column_id_ = static_cast<std::uint64_t>(id);
    least_next_id_ = column_id_ + 1;
    wire_ = static_cast<Wire>(header & ((1U << wire_bits) - 1));
  }

  std::string_view rest_;
  bool at_end_ = false;
  std::uint64_t column_id_ = 0;
  std::uint64_t least_next_id_ = 0;
  Wire wire_ = Wire::null;
};

}  // namespace

void RowCodec::pack(std::span<const Value> row, std::string& out) const {
  // One allocation, in place of one for each doubling.
  std::size_t bytes = out.size() + 1;
  for (const Slot& slot : slots_) {
    const Value& value = row[slot.position];
    if (value.is_null()) continue;
    bytes += wire_of(slot.type) == Wire::counted_bytes ? 4 + stored_bytes(value).size() : 11;
  }
  if (bytes > out.capacity()) out.reserve(bytes);
  out.push_back(no_row_flags);
  for (const Slot& slot : slots_) {
    const Value& value = row[slot.position];
    if (value.is_null() && slot.default_value.is_null()) continue;
    const Wire wire = value.is_null() ? Wire::null : wire_of(slot.type);
    put_varint(out, UInt128{slot.column_id} << wire_bits | static_cast<std::uint8_t>(wire));
    switch (wire) {
      case Wire::null:
        break;
      case Wire::varint:
        put_varint(out, zigzag(stored_integer(value, slot.type)));
        break;
      case Wire::eight_bytes:
        put_fixed(out, std::bit_cast<std::uint64_t>(value.as<double>()));
        break;
      case Wire::counted_bytes:
        put_varint(out, stored_bytes(value).size());
        out.append(stored_bytes(value));
        break;
    }
  }
}

void RowCodec::unpack(std::string_view packed, std::span<Value> row,
                      std::span<const std::uint8_t> wanted) const {
  FieldReader fields(packed);
  for (const Slot& slot : slots_) {
    if (!wanted.empty() && wanted[slot.position] == 0) continue;
    if (fields.seek(slot.column_id)) {
      fields.take(slot.type, row[slot.position]);
    } else {
      row[slot.position] = slot.default_value;
    }
  }
  // A read of the whole row checks the whole row; a partial one stops at its last column.
  if (wanted.empty()) fields.skip_rest();
}

}  // namespace regiondb::engine
