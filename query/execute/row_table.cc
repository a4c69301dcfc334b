#include "query/execute/row_table.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/codec/bytes.h"
#include "engine/value/convert.h"

namespace regiondb::query {
namespace {

constexpr std::uint64_t odd_multiplier = 0x9E37'79B9'7F4A'7C15;
/// Any that values seldom have.
constexpr std::uint64_t hash_of_null = odd_multiplier;

std::uint64_t hash_as_double(const Value& number) {
  const double real = engine::cast_as(number, Type::float64()).as<double>();
  return real == 0 || std::isnan(real) ? 0 : std::bit_cast<std::uint64_t>(real);
}

/// The same for equal values of any comparable types but DOUBLE. An integer is its own, so that
/// probes in order find neighbouring blocks.
std::uint64_t exact_hash(const Value& value) {
  if (value.is<std::int64_t>()) return value.as<std::int64_t>();
  if (value.is<std::string>()) return engine::hash_bytes(value.as<std::string>());
  if (value.is<Bytes>()) return engine::hash_bytes(value.as<Bytes>().data);
  if (value.is<bool>()) return value.as<bool>() ? 1 : 0;
  if (value.is<Date>()) return exact_hash(Timestamp(value.as<Date>()));
  if (value.is<Timestamp>()) return value.as<Timestamp>().time_since_epoch().count();
  auto [digits, scale] = value.as<Decimal>();
  for (; scale > 0 && digits % 10 == 0; --scale) digits /= 10;
  return static_cast<std::uint64_t>(digits) + scale * odd_multiplier;
}

}  // namespace

RowTable::RowTable(RowSource& rows, const Keying& keying, Context& context)
    : keying_(keying), context_(context) {
  engine::Sorter sorter(context.scratch(), context.store().options().sort_bytes / 2);
  std::uint64_t total_bytes = 0;
  std::string hash;
  std::string values;
  while (const Row* const row = rows.next()) {
    hash.clear();
    engine::put_fixed(hash,
                      hash_of(keying.keys, context.inputs(row->values())).value_or(hash_of_null));
    values.clear();
    engine::put_number(values, size_++);
    for (const std::size_t position : keying.columns)
      engine::put_value(values, row->values()[position]);
    sorter.add(hash, values);
    total_bytes += hash.size() + 1 + values.size() + values.size() / 64;
  }
  pack(sorter, total_bytes);
  held_bytes_ = held_.capacity() + blocks_.capacity() * sizeof(Block);
  context.held_bytes += held_bytes_;
}

std::optional<std::uint64_t> RowTable::hash_of(const Nodes& values,
                                               const engine::Inputs& inputs) const {
  std::uint64_t hash = 0;
  Value scratch;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = engine::evaluate(*values[i], inputs, scratch);
    if (value.is_null()) return std::nullopt;
    const bool as_double =
        keying_.keys[i]->type == Type::float64() || keying_.probes[i]->type == Type::float64();
    hash = hash * odd_multiplier + (as_double ? hash_as_double(value) : exact_hash(value));
  }
  return hash;
}

void RowTable::pack(engine::Sorter& sorter, std::uint64_t total_bytes) {
  constexpr std::uint64_t least_block_bytes = 128;
  constexpr std::size_t written_bytes = std::size_t{64} << 10;
  const std::uint64_t most_blocks = 1 + context_.store().options().sort_bytes / 16 / sizeof(Block);
  const std::uint64_t block_bytes = std::max(least_block_bytes, total_bytes / most_blocks);
  held_.reserve(std::min<std::uint64_t>(total_bytes, context_.free_bytes()));
  std::string block;
  std::string unwritten;
  for (auto record = sorter.next(); record;) {
    context_.check_cancelled();
    std::uint64_t last_hash = 0;
    for (block.clear(); record && block.size() < block_bytes; record = sorter.next()) {
      block += record->key;
      engine::put_string(block, record->value);
      last_hash = engine::take_fixed(record->key);
    }
    if (!file_ && held_.size() + block.size() > held_.capacity())
      file_ = context_.scratch().new_scratch_file();
    if (file_) engine::put_fixed(block, engine::hash_bytes(block));
    (file_ ? unwritten : held_) += block;
    blocks_.push_back({last_hash, (blocks_.empty() ? 0 : blocks_.back().end) + block.size()});
    if (file_ && (!record || unwritten.size() >= written_bytes)) {
      file_->append(unwritten);
      unwritten.clear();
    }
  }
}

std::string_view RowTable::block(std::size_t number, std::string& buffer) const {
  const std::uint64_t start = number == 0 ? 0 : blocks_[number - 1].end;
  const std::uint64_t size = blocks_[number].end - start;
  if (start < held_.size()) return std::string_view(held_).substr(start, size);
  buffer.resize(size);
  const bool is_whole = file_->read_at(start - held_.size(), buffer) == size;
  std::string_view checksum = buffer;
  const std::string_view bytes = engine::take_bytes(checksum, size - sizeof(std::uint64_t));
  if (!is_whole || engine::take_fixed(checksum) != engine::hash_bytes(bytes)) {
    engine::fail(ErrorCode::io, "a temporary file of a join is damaged");
  }
  return bytes;
}

RowTable::Reader::Reader(const RowTable& table, const engine::Inputs& inputs)
    : table_(table), next_block_(table.blocks_.size()) {
  // Without rows, nothing asks for the probes, which might fail.
  const auto hash = table.size_ > 0 ? table.hash_of(table.keying_.probes, inputs) : std::nullopt;
  if (!hash) return;
  least_hash_ = most_hash_ = *hash;
  next_block_ =
      std::ranges::lower_bound(table.blocks_, *hash, {}, &Block::last_hash) - table.blocks_.begin();
}

std::optional<std::uint64_t> RowTable::Reader::next(std::span<Value> row) {
  table_.context_.check_cancelled();
  while (!rest_.empty() || next_block_ < table_.blocks_.size()) {
    if (rest_.empty()) rest_ = table_.block(next_block_++, buffer_);
    const std::uint64_t hash = engine::take_fixed(rest_);
    std::string_view values = engine::take_string(rest_);
    if (hash > most_hash_) break;
    if (hash < least_hash_) continue;
    const std::uint64_t number = engine::take_number(values);
    for (const std::size_t position : table_.keying_.columns)
      row[position] = engine::take_value(values);
    return number;
  }
  return std::nullopt;
}

}  // namespace regiondb::query
