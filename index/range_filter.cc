#include "index/range_filter.h"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace regiondb::index {
namespace {

/// Every so many keys are sampled, and every so many of those, once sorted, start a block.
constexpr std::uint64_t keys_per_sample = 32;
constexpr std::size_t samples_per_block = 8;
constexpr std::size_t most_fence_bytes = 256;
constexpr std::size_t most_block_marks = 4096;
/// With this many entries for each cell, few cells have none.
constexpr std::size_t most_marks_per_cell = 32;
/// A small index is not sampled anew for every few changes.
constexpr std::uint64_t fewest_stale_changes = 256;

/// With those that come until it is stale, and the blocks' spare room.
std::uint64_t marks_for(std::uint64_t entries) {
  return entries * 13 / 8 + 2 * fewest_stale_changes;
}

std::uint64_t word_at(std::string_view key, std::size_t offset) {
  std::array<unsigned char, 8> bytes{};
  std::ranges::copy(key.substr(offset, bytes.size()), bytes.begin());
  return boost::endian::load_big_u64(bytes.data());
}

}  // namespace

void RangeFilter::Sample::add(std::string_view key) {
  key = key.substr(0, most_fence_bytes);
  if (entries_ == 0 || key < least_) least_ = key;
  if (key > greatest_) greatest_ = key;
  if (++entries_ % keys_per_sample == 0) keys_.emplace_back(key);
}

std::uint64_t RangeFilter::Block::code_of(std::string_view key) const {
  return (word_at(key, shared_bytes) - base) >> shift;
}

std::string RangeFilter::Block::least_key_with(std::uint64_t code) const {
  std::array<unsigned char, 8> bytes{};
  boost::endian::store_big_u64(bytes.data(), base + (code << shift));
  return fence.substr(0, shared_bytes).append(bytes.begin(), bytes.end());
}

std::uint64_t RangeFilter::bytes_for(std::uint64_t entries) {
  return marks_for(entries) * sizeof(Mark);
}

std::shared_ptr<RangeFilter> RangeFilter::make(FilterMemory& memory, Sample sample,
                                               std::vector<std::string> cell_starts) {
  std::ranges::sort(sample.keys_);
  // The outer two blocks are for keys to come, so that the others are narrow and their codes fine.
  std::vector<std::string> fences = {"", sample.least_};
  for (std::size_t next = samples_per_block; next < sample.keys_.size();
       next += samples_per_block) {
    fences.push_back(std::move(sample.keys_[next]));
  }
  fences.push_back(sample.greatest_ + '\0');
  fences.erase(std::unique(fences.begin(), fences.end()), fences.end());

  std::uint64_t bytes = sizeof(RangeFilter) + bytes_for(sample.entries_);
  for (const std::string& fence : fences) bytes += sizeof(Block) + fence.size();
  for (const std::string& start : cell_starts) bytes += sizeof(std::string) + start.size();
  std::shared_ptr<const void> reservation = memory.reserve(bytes);
  if (!reservation) return nullptr;
  std::shared_ptr<RangeFilter> filter(
      new RangeFilter(std::move(fences), std::move(cell_starts), sample.entries_));
  filter->reservation_ = std::move(reservation);
  return filter;
}

RangeFilter::RangeFilter(std::vector<std::string> fences, std::vector<std::string> cell_starts,
                         std::uint64_t entries)
    : cell_starts_(std::move(cell_starts)),
      cell_bits_(std::bit_width(cell_starts_.size() - 1)),
      entries_(entries),
      blocks_(fences.size()),
      room_(static_cast<std::int64_t>(marks_for(entries))) {
  for (std::size_t position = 0; position < blocks_.size(); ++position) {
    Block& block = blocks_[position];
    block.fence = std::move(fences[position]);
    std::uint64_t top = UINT64_MAX;
    if (position + 1 < fences.size()) {
      const std::string& end = fences[position + 1];
      block.shared_bytes = std::ranges::mismatch(block.fence, end).in2 - end.begin();
      top = word_at(end, block.shared_bytes);
    }
    block.base = word_at(block.fence, block.shared_bytes);
    const std::uint64_t code_bits = 32 - cell_bits_;
    block.shift = std::max<std::uint64_t>(std::bit_width(top - block.base), code_bits) - code_bits;
  }
}

std::size_t RangeFilter::cell_of(std::string_view place) const {
  return std::upper_bound(cell_starts_.begin(), cell_starts_.end(), place) - cell_starts_.begin() -
         1;
}

std::size_t RangeFilter::block_of(std::string_view key) const {
  const auto starts_by = [&](const Block& block) { return block.fence <= key; };
  return std::ranges::partition_point(blocks_, starts_by) - blocks_.begin() - 1;
}

void RangeFilter::add(std::string_view key, std::size_t cell) {
  const std::size_t position = block_of(key);
  Block& block = blocks_[position];
  std::vector<Mark>& marks = block.marks;
  const auto mark = static_cast<Mark>(block.code_of(key) << cell_bits_ | cell);
  const engine::Lock lock(mutex_of(position));
  const auto place = std::ranges::lower_bound(marks, mark) - marks.begin();
  if (block.is_overfull || (place < std::ssize(marks) && marks[place] == mark)) return;
  if (marks.size() == marks.capacity()) {
    const auto more = static_cast<std::int64_t>(8 + marks.size() / 8);
    if (marks.size() >= most_block_marks || room_ < more) {
      block.is_overfull = true;
      room_ += std::ssize(std::exchange(marks, {}));
      return;
    }
    marks.reserve(marks.size() + more);
    room_ -= more;
  }
  marks.insert(marks.begin() + place, mark);
}

bool RangeFilter::may_contain(std::string_view key, std::size_t cell) const {
  const std::size_t position = block_of(key);
  const Block& block = blocks_[position];
  const engine::Lock lock(mutex_of(position));
  return block.is_overfull ||
         std::ranges::binary_search(block.marks, block.code_of(key) << cell_bits_ | cell);
}

template <typename Visit>
bool RangeFilter::visit_marks(const Span& span, bool reverse, const Visit& visit) const {
  const std::size_t first = block_of(span.begin);
  const std::size_t last = span.end.empty() ? blocks_.size() - 1 : block_of(span.end);
  const auto code_in = [&](Mark mark) -> std::uint64_t { return mark >> cell_bits_; };
  for (std::size_t step = 0; first + step <= last; ++step) {
    const std::size_t position = reverse ? last - step : first + step;
    const Block& block = blocks_[position];
    const engine::Lock lock(mutex_of(position));
    auto begin = block.marks.begin();
    auto end = block.marks.end();
    if (position == first) {
      begin = std::ranges::lower_bound(begin, end, block.code_of(span.begin), {}, code_in);
    }
    if (position == last && !span.end.empty()) {
      end = std::ranges::upper_bound(begin, end, block.code_of(span.end), {}, code_in);
    }
    if (block.is_overfull || !visit(block, std::span(begin, end))) return false;
  }
  return true;
}

std::optional<std::vector<std::size_t>> RangeFilter::cells_in(const Span& span) const {
  const std::size_t most_marks = most_marks_per_cell * cell_starts_.size();
  std::vector<bool> is_found(cell_starts_.size());
  std::vector<std::size_t> cells;
  std::size_t visited = 0;
  const bool is_told = visit_marks(span, false, [&](const Block&, std::span<const Mark> marks) {
    for (const Mark mark : marks) {
      const std::size_t cell = mark & ((Mark{1} << cell_bits_) - 1);
      if (!is_found[cell]) cells.push_back(cell);
      is_found[cell] = true;
    }
    visited += 1 + marks.size();
    return visited <= most_marks;
  });
  if (!is_told) return std::nullopt;
  std::ranges::sort(cells);
  return cells;
}

std::optional<std::string> RangeFilter::cut(const Span& span, std::size_t entries,
                                            bool reverse) const {
  std::string key;
  visit_marks(span, reverse, [&](const Block& block, std::span<const Mark> marks) {
    if (marks.size() <= entries) {
      entries -= marks.size();
      return true;
    }
    const std::uint64_t code = marks[reverse ? marks.size() - 1 - entries : entries] >> cell_bits_;
    key = block.least_key_with(reverse ? code : code + 1);
    return false;
  });
  if (key <= span.begin || (!span.end.empty() && key >= span.end)) return std::nullopt;
  return key;
}

bool RangeFilter::is_stale() const { return changes_ > entries_ / 2 + fewest_stale_changes; }

}  // namespace regiondb::index
