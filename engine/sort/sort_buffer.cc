// Records lie end to end in one string, and what is sorted is one 128-bit number for each:
//
//   11 bytes of the key, padded with zeros | how many are real, or 12 if more follow | its offset
//
// So a comparison touches no record, and the offset makes the sort stable. The 11 bytes are taken
// from after the prefix that all keys share. Entries that tie are sorted again on later bytes.

#include "engine/sort/sort_buffer.h"

#include <boost/endian/conversion.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/prefetch.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t entry_key_bytes = 11;
constexpr int entry_offset_bits = 32;
constexpr std::size_t max_sort_buffer_bytes = std::size_t{1} << 30;
constexpr std::size_t small_sort_bytes = std::size_t{256} << 10;
/// Looking further for a shared prefix, at every depth, could take quadratic time.
constexpr std::size_t max_skipped_bytes = 64;
constexpr std::size_t prefetch_distance = 8;
constexpr std::size_t most_prefetched_bytes = 512;

UInt128 make_sort_entry(std::string_view key, std::uint32_t offset) {
  std::array<unsigned char, sizeof(UInt128)> bytes{};
  std::copy_n(key.begin(), std::min(key.size(), entry_key_bytes), bytes.begin());
  bytes[entry_key_bytes] = static_cast<unsigned char>(std::min(key.size(), entry_key_bytes + 1));
  return UInt128{boost::endian::load_big_u64(bytes.data())} << 64 |
         boost::endian::load_big_u64(&bytes[8]) | offset;
}

}  // namespace

SortBuffer::SortBuffer(std::size_t memory_bytes)
    : memory_bytes_(std::min(memory_bytes, max_sort_buffer_bytes)) {}

bool SortBuffer::has_room(Record record) const {
  return count_ == 0 ||
         records_.size() + record_bytes(record) + (count_ + 1) * sizeof(Entry) <= memory_bytes_;
}

void SortBuffer::add(Record record) {
  // Doubling would copy, and overshoot the budget. Pages cost nothing until they are written.
  if (records_.size() > small_sort_bytes && records_.capacity() < memory_bytes_) {
    records_.reserve(memory_bytes_);
    entries_.reserve(memory_bytes_ / sizeof(Entry));
  }
  entries_.push_back(records_.size());
  put_record(records_, record);
  ++count_;
}

std::string_view SortBuffer::bytes_at(Entry entry) const {
  return std::string_view(records_).substr(static_cast<std::uint32_t>(entry));
}

std::string_view SortBuffer::key_from(Entry entry, std::size_t depth) const {
  std::string_view bytes = bytes_at(entry);
  return take_string(bytes).substr(depth);
}

std::size_t SortBuffer::shared_bytes(Group group) const {
  std::string_view shared =
      key_from(group.entries.back(), group.depth).substr(0, max_skipped_bytes);
  for (const Entry entry : group.entries) {
    const std::string_view key = key_from(entry, group.depth);
    while (!key.starts_with(shared)) shared.remove_suffix(1);
    if (shared.empty()) break;
  }
  return shared.size();
}

void SortBuffer::sort_group(Group group, std::vector<Group>& unsorted) const {
  const std::size_t depth = group.depth + shared_bytes(group);
  for (Entry& entry : group.entries) {
    entry = make_sort_entry(key_from(entry, depth), static_cast<std::uint32_t>(entry));
  }
  boost::sort::pdqsort_branchless(group.entries.begin(), group.entries.end());

  for (auto first = group.entries.begin(); first != group.entries.end();) {
    const Entry tie = *first >> entry_offset_bits;
    const auto last = std::find_if(first, group.entries.end(),
                                   [&](Entry entry) { return entry >> entry_offset_bits != tie; });
    if (last - first > 1 && static_cast<std::uint8_t>(tie) > entry_key_bytes) {
      unsorted.push_back({{first, last}, depth + entry_key_bytes});
    }
    first = last;
  }
}

void SortBuffer::sort() {
  std::vector<Group> unsorted;
  if (count_ > 1) unsorted.push_back({entries_, 0});
  while (!unsorted.empty()) {
    const Group group = unsorted.back();
    unsorted.pop_back();
    sort_group(group, unsorted);
  }
}

std::optional<Record> SortBuffer::next() {
  if (read_count_ == count_) return std::nullopt;
  if (read_count_ + prefetch_distance < count_) {
    prefetch_bytes(bytes_at(entries_[read_count_ + prefetch_distance])
                       .substr(0, std::min(records_.size() / count_, most_prefetched_bytes)));
  }
  std::string_view bytes = bytes_at(entries_[read_count_++]);
  return take_record(bytes);
}

}  // namespace regiondb::engine
