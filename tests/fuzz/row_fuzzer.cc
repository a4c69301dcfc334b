// The input is a byte that picks the columns of a partial read, and then a packed row.

#include <string>
#include <vector>

#include "engine/codec/bytes.h"
#include "engine/codec/row_codec.h"
#include "tests/fuzz/fuzzer.h"

namespace regiondb::fuzz {
namespace {

/// A column of each type, with dropped ones between them, and a last one with a default.
engine::RowCodec make_codec() {
  std::vector<engine::RowCodec::Slot> slots;
  slots.reserve(column_types.size() + 1);
  for (const Type type : column_types) slots.push_back({2 * slots.size(), slots.size(), type, {}});
  slots.push_back({300, slots.size(), Type::varchar(), "default"});
  return engine::RowCodec(std::move(slots));
}

/// Unlike a Value, this equals itself even for a NaN.
std::string bits_of(const Value& value) {
  std::string bits;
  engine::put_value(bits, value);
  return bits;
}

}  // namespace

void run(std::string_view input) {
  static const engine::RowCodec codec = make_codec();
  if (input.empty()) return;
  const std::size_t columns = codec.slots().size();
  const std::uint8_t choice = engine::take_byte(input);
  std::vector<std::uint8_t> wanted(columns);
  for (std::size_t i = 0; i < columns; ++i) wanted[i] = choice >> (i % 8) & 1;

  std::vector<Value> part(columns);
  std::vector<Value> whole(columns);
  const bool has_part = accepted(ErrorCode::corruption, [&] { codec.unpack(input, part, wanted); });
  if (!accepted(ErrorCode::corruption, [&] { codec.unpack(input, whole); })) return;
  require(has_part, "a sound row can be read in part");

  std::string packed;
  codec.pack(whole, packed);
  std::vector<Value> again(columns);
  codec.unpack(packed, again);
  for (std::size_t i = 0; i < columns; ++i) {
    require(bits_of(again[i]) == bits_of(whole[i]), "a row reads back as it was packed");
    require(wanted[i] == 0 || bits_of(part[i]) == bits_of(whole[i]), "a partial read agrees");
    std::ignore = whole[i].to_sql();
  }
}

}  // namespace regiondb::fuzz
