// In the file a block is its size, its checksum, and whole records. The checksum is offset by the
// block's number, and the blocks are counted in memory, so that none can go missing unnoticed.

#include "engine/sort/spool.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/prefetch.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t spool_block_bytes = std::size_t{128} << 10;
constexpr std::size_t spool_header_bytes = 16;
constexpr std::size_t prefetched_bytes = 384;

}  // namespace

Spool::Spool(Scratch& scratch, std::size_t memory_bytes)
    : scratch_(&scratch), memory_bytes_(memory_bytes) {}

void Spool::add(std::string_view key, std::string_view value) {
  const std::size_t size = record_bytes({key, value});
  const std::size_t block_bytes = std::min(memory_bytes_, spool_block_bytes);
  if (!open_block_.empty() && open_block_.size() + size > block_bytes) {
    close_block();
    if (file_ || bytes_ + size > memory_bytes_) write_held_blocks();
    open_block_.reserve(block_bytes);
  }
  put_record(open_block_, {key, value});
  bytes_ += size;
}

void Spool::spill() {
  close_block();
  write_held_blocks();
  if (file_) file_->close();
}

void Spool::close_block() {
  if (!open_block_.empty()) held_blocks_.push_back(std::exchange(open_block_, {}));
}

void Spool::write_held_blocks() {
  for (; !held_blocks_.empty(); held_blocks_.pop_front()) {
    if (!file_) file_ = scratch_->new_scratch_file();
    const std::string& block = held_blocks_.front();
    std::string header;
    put_fixed(header, block.size());
    put_fixed(header, hash_bytes(block) + blocks_written_);
    file_->append(header);
    file_->append(block);
    largest_block_bytes_ = std::max(largest_block_bytes_, block.size());
    ++blocks_written_;
  }
}

void Spool::read_block() {
  std::array<char, spool_header_bytes> header_bytes{};
  std::string_view header(header_bytes.data(), file_->read(header_bytes));
  if (header.size() == spool_header_bytes) {
    const std::uint64_t size = take_fixed(header);
    if (size <= largest_block_bytes_) {
      // Nothing in the block is readable until it has been checked.
      read_block_.resize(size);
      read_position_ = size;
      if (file_->read(read_block_) == size &&
          take_fixed(header) == hash_bytes(read_block_) + blocks_read_) {
        if (++blocks_read_ == blocks_written_) file_.reset();
        return;
      }
    }
  }
  fail_damaged("a temporary file does not read back as it was written");
}

std::optional<Record> Spool::next() {
  if (read_position_ == read_block_.size()) {
    close_block();
    if (blocks_read_ < blocks_written_) {
      read_block();
    } else if (!held_blocks_.empty()) {
      read_block_ = std::move(held_blocks_.front());
      held_blocks_.pop_front();
    } else {
      return std::nullopt;
    }
    read_position_ = 0;
  }
  std::string_view rest = std::string_view(read_block_).substr(read_position_);
  const Record record = take_record(rest);
  read_position_ = read_block_.size() - rest.size();
  // A wide merge reads so much else before it comes back that the next record would be far away.
  prefetch_bytes(rest.substr(0, prefetched_bytes));
  return record;
}

}  // namespace regiondb::engine
