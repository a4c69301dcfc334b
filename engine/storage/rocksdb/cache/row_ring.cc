#include "engine/storage/rocksdb/cache/row_ring.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/prefetch.h"

namespace regiondb::engine {
namespace {

constexpr unsigned tag_bits = 8;
/// Of a bucket's eight. A full bucket loses its oldest row.
constexpr std::size_t most_rows_per_bucket = 5;

struct RowHeader {
  Sequence since;
  std::uint32_t key_bytes;
  std::uint32_t value_bytes;
};

std::uint8_t tag_of(std::uint64_t hash) { return static_cast<std::uint8_t>(hash >> 16); }

}  // namespace

std::optional<RowRing::Held> RowRing::find(std::uint64_t hash, std::string_view key) const {
  const std::optional<std::size_t> place = place_of(hash, key);
  if (!place) return std::nullopt;
  return row_in(buckets_[bucket_of(hash)].slots[*place]);
}

void RowRing::add(std::uint64_t hash, const Held& row, std::uint64_t most_bytes) {
  remove(hash, row.key);
  const std::size_t size = sizeof(RowHeader) + row.key.size() + row.value.size();
  if (size > segment_bytes_ / 4) return;
  if (head_ + size > tail_ + segments_.size() * segment_bytes_ && !add_segment(most_bytes)) return;
  if (rows_ >= buckets_.size() * most_rows_per_bucket) grow_index();

  store(hash, head_, row);
  head_ += size;
  // The next row would wait for this memory, which was last used long ago.
  const std::vector<char>& bytes = segments_.back().bytes;
  prefetch_bytes(
      std::string_view(bytes.data(), bytes.size()).substr(head_ & (segment_bytes_ - 1), size));
  ++segments_.back().rows;
  ++rows_;
}

RowRing::Slot RowRing::remove(std::uint64_t hash, std::string_view key) {
  const std::optional<std::size_t> place = place_of(hash, key);
  return place ? std::exchange(buckets_[bucket_of(hash)].slots[*place], 0) : 0;
}

bool RowRing::put_back(std::uint64_t hash, Slot slot, const Held& row) {
  if (slot >> tag_bits < tail_) return false;
  const Held old = row_in(slot);
  if (old.is_old || row.value.size() > old.value.size()) return false;
  store(hash, slot >> tag_bits, row);
  return true;
}

void RowRing::shrink_to(std::uint64_t most_bytes) {
  for (; !segments_.empty() && bytes() > most_bytes; tail_ += segment_bytes_) {
    rows_ -= segments_.front().rows;
    segments_.pop_front();
  }
  if (!segments_.empty()) return;
  head_ = tail_;
  buckets_ = std::vector<Bucket>();
}

std::size_t RowRing::bucket_of(std::uint64_t hash) const {
  return ((hash >> 32) * buckets_.size()) >> 32;
}

std::optional<std::size_t> RowRing::place_of(std::uint64_t hash, std::string_view key) const {
  if (buckets_.empty()) return std::nullopt;
  const auto& slots = buckets_[bucket_of(hash)].slots;
  for (std::size_t place = 0; place < slots.size(); ++place) {
    const Slot slot = slots[place];
    if (static_cast<std::uint8_t>(slot) != tag_of(hash) || slot >> tag_bits < tail_) continue;
    if (row_in(slot).key == key) return place;
  }
  return std::nullopt;
}

RowRing::Held RowRing::row_in(Slot slot) const {
  const std::uint64_t offset = (slot >> tag_bits) - tail_;
  const char* const start = &segments_[offset / segment_bytes_].bytes[offset % segment_bytes_];
  RowHeader header{};
  std::memcpy(&header, start, sizeof header);
  const char* const key = start + sizeof header;
  return {{key, header.key_bytes},
          {key + header.key_bytes, header.value_bytes},
          header.since,
          is_full_ && offset < (head_ - tail_) / 8};
}

void RowRing::store(std::uint64_t hash, std::uint64_t position, const Held& row) {
  const RowHeader header{row.since, static_cast<std::uint32_t>(row.key.size()),
                         static_cast<std::uint32_t>(row.value.size())};
  const std::uint64_t offset = position - tail_;
  char* const start = &segments_[offset / segment_bytes_].bytes[offset % segment_bytes_];
  std::memcpy(start, &header, sizeof header);
  char* const key = start + sizeof header;
  row.key.copy(key, row.key.size());
  row.value.copy(key + row.key.size(), row.value.size());
  index(hash, position << tag_bits | tag_of(hash));
}

void RowRing::index(std::uint64_t hash, Slot slot) {
  *std::ranges::min_element(buckets_[bucket_of(hash)].slots) = slot;
}

bool RowRing::add_segment(std::uint64_t most_bytes) {
  is_full_ = bytes() + segment_bytes_ > most_bytes;
  if (most_bytes < 2 * segment_bytes_) return false;
  std::vector<char> reused;
  if (is_full_ && !segments_.empty()) reused.swap(segments_.front().bytes);
  shrink_to(most_bytes - segment_bytes_);
  reused.resize(segment_bytes_);
  segments_.push_back({std::move(reused)});
  head_ = tail_ + (segments_.size() - 1) * segment_bytes_;
  return true;
}

void RowRing::grow_index() {
  std::vector<Bucket> old(1 + 3 * buckets_.size() / 2);
  old.swap(buckets_);
  for (const Bucket& bucket : old) {
    for (const Slot slot : bucket.slots) {
      if (slot >> tag_bits >= tail_) index(hash_bytes(row_in(slot).key), slot);
    }
  }
}

}  // namespace regiondb::engine
