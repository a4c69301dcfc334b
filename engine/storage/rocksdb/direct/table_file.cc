#include "engine/storage/rocksdb/direct/table_file.h"

#include <boost/endian/conversion.hpp>
#include <lz4.h>
#include <rocksdb/table.h>

#include <array>

#include "engine/codec/varint.h"
#include "engine/failure.h"
#include "engine/storage/rocksdb/safe_options.h"

namespace regiondb::engine {
namespace {

/// The kind of checksum, the places of two blocks, padding, the format's version, a magic number.
constexpr std::size_t footer_bytes = 53;
constexpr std::size_t version_in_footer = 41;
/// After each block: its kind of compression, and a checksum.
constexpr std::size_t trailer_bytes = 5;
/// The checksum takes in the kind of compression, times this.
constexpr std::uint32_t checksum_factor = 0x6b9083d9;

void expect_form(bool is_known) {
  if (!is_known) fail(ErrorCode::corruption, "a table file has a form that only RocksDB reads");
}

std::uint32_t number_at(std::string_view bytes, std::size_t offset) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes[offset]));
}

std::uint64_t take_count(std::string_view& in) {
  return static_cast<std::uint64_t>(take_varint(in));
}

/// A block ends with where its whole keys are, and how many those are.
std::string_view records_of(std::string_view block) {
  expect_form(block.size() >= 4);
  const std::uint64_t end_bytes = 4 * (std::uint64_t{number_at(block, block.size() - 4)} + 1);
  expect_form(end_bytes <= block.size());
  return block.substr(0, block.size() - end_bytes);
}

}  // namespace

TableFile::Block::Block(const TableFile& file, std::size_t number)
    : Block(file, Place{file.starts_[number],
                        file.starts_[number + 1] - file.starts_[number] - trailer_bytes}) {}

TableFile::Block::Block(const TableFile& file, Place place) {
  expect_form(place.bytes < file.bytes_);
  stored_.resize(place.bytes + trailer_bytes);
  const std::string_view whole = file.read(place.offset, stored_.size(), stored_.data());
  std::string_view block = whole.substr(0, place.bytes);
  const auto compression = static_cast<std::uint8_t>(whole[place.bytes]);
  expect_form(number_at(whole, place.bytes + 1) ==
              (static_cast<std::uint32_t>(hash_bytes(block)) ^ (compression * checksum_factor)));

  if (compression != rocksdb::kNoCompression) {
    const std::uint64_t bytes = take_count(block);
    expect_form(compression == rocksdb::kLZ4Compression && bytes <= LZ4_MAX_INPUT_SIZE);
    expanded_.resize(bytes);
    expect_form(LZ4_decompress_safe(block.data(), expanded_.data(), static_cast<int>(block.size()),
                                    static_cast<int>(bytes)) == static_cast<int>(bytes));
    block = {expanded_.data(), bytes};
  }
  rest_ = records_of(block);
}

bool TableFile::Block::next() {
  if (rest_.empty()) return false;
  const std::uint64_t shared_bytes = take_count(rest_);
  const std::uint64_t own_bytes = take_count(rest_);
  const std::uint64_t value_bytes = take_count(rest_);
  expect_form(shared_bytes <= key_.size());
  key_.resize(shared_bytes);
  key_.append(take_bytes(rest_, own_bytes));
  value_ = take_bytes(rest_, value_bytes);
  // An erasure or a plain value.
  expect_form(key_.size() >= suffix_bytes && (is_erased() || key_[key().size()] == 1));
  return true;
}

std::vector<TableFile::Block::Place> TableFile::Block::places() {
  std::vector<Place> places;
  while (!rest_.empty()) {
    // After a key that shares bytes with the last, the place would be given as a difference.
    expect_form(take_count(rest_) == 0);
    take_bytes(rest_, take_count(rest_));
    places.push_back({take_count(rest_), take_count(rest_)});
  }
  return places;
}

TableFile::TableFile(rocksdb::FileSystem& files, const std::string& path, std::uint64_t bytes,
                     const rocksdb::TableProperties& properties)
    : bytes_(bytes) {
  expect_form(bytes >= footer_bytes && bytes <= UINT32_MAX && properties.num_range_deletions == 0);
  expect_form(files.NewRandomAccessFile(path, {}, &file_, nullptr).ok());
  starts_.reserve(properties.num_data_blocks + 1);
  if (properties.index_partitions == 0) {
    add_blocks(place_of_index());
  } else {
    for (const Block::Place part : Block(*this, place_of_index()).places()) add_blocks(part);
  }
  expect_form(blocks() == properties.num_data_blocks && starts_.back() == properties.data_size);
}

std::string_view TableFile::read(std::uint64_t offset, std::uint64_t bytes, char* room) const {
  static const rocksdb::IOOptions usual;
  rocksdb::Slice got;
  expect_form(file_->Read(offset, bytes, usual, &got, room, nullptr).ok() && got.size() == bytes);
  return got.ToStringView();
}

TableFile::Block::Place TableFile::place_of_index() const {
  std::array<char, footer_bytes> room{};
  std::string_view footer = read(bytes_ - footer_bytes, footer_bytes, room.data());
  expect_form(number_at(footer, version_in_footer) == table_format_version);
  expect_form(take_byte(footer) == rocksdb::kXXH3);
  // The first place is that of the list of other blocks.
  take_count(footer);
  take_count(footer);
  return {take_count(footer), take_count(footer)};
}

void TableFile::add_blocks(Block::Place index) {
  for (const auto& [offset, bytes] : Block(*this, index).places()) {
    expect_form(offset == starts_.back() && bytes < bytes_ - offset - trailer_bytes);
    starts_.push_back(static_cast<std::uint32_t>(offset + bytes + trailer_bytes));
  }
}

}  // namespace regiondb::engine
