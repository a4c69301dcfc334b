#include "engine/storage/rocksdb/cache/row_cache.h"

#include <algorithm>
#include <bit>

#include "engine/codec/bytes.h"
#include "engine/failure.h"

namespace regiondb::engine {

void RowCache::Stripe::end_write(Sequence now) {
  --writers;
  ++writes_ended;
  last_write = std::max(last_write, now);
}

RowCache::RowCache(std::uint64_t most_bytes) {
  const std::uint64_t segment_bytes =
      std::clamp<std::uint64_t>(std::bit_floor(most_bytes / shard_count / 32), 256, 32 << 10);
  while (shards_.size() < shard_count) shards_.emplace_back(segment_bytes);
}

bool RowCache::find(std::string_view key, Sequence at, std::string& value) {
  const std::uint64_t hash = hash_bytes(key);
  Shard& shard = shard_of(hash);
  const Lock lock(shard.mutex);
  const std::optional<RowRing::Held> row = shard.rows.find(hash, key);
  if (!row || row->since > at) return false;
  value = row->value;
  ++shard.hits;
  if (row->is_old) hold(shard, hash, {key, value, row->since});
  return true;
}

void RowCache::add(std::string_view key, std::string_view value, Sequence read_at) {
  const std::uint64_t hash = hash_bytes(key);
  Shard& shard = shard_of(hash);
  const Lock lock(shard.mutex);
  const Stripe& stripe = shard.stripe_of(hash);
  if (stripe.writers > 0 || stripe.last_write > read_at) return;
  hold(shard, hash, {key, value, stripe.last_write});
}

RowCache::Writing RowCache::begin_write(std::string_view key) {
  const std::uint64_t hash = hash_bytes(key);
  Shard& shard = shard_of(hash);
  const Lock lock(shard.mutex);
  Stripe& stripe = shard.stripe_of(hash);
  ++stripe.writers;
  return {hash, stripe.writes_ended, shard.rows.remove(hash, key)};
}

void RowCache::end_write(const Writing& writing, const KeyEdit* edit, Sequence now) noexcept {
  Shard& shard = shard_of(writing.hash);
  const Lock lock(shard.mutex);
  Stripe& stripe = shard.stripe_of(writing.hash);
  const bool was_alone = stripe.writers == 1 && stripe.writes_ended == writing.writes_ended;
  stripe.end_write(now);
  if (!was_alone || writing.slot == 0 || edit == nullptr || !edit->value) return;
  const RowRing::Held row{edit->key, *edit->value, now};
  if (!shard.rows.put_back(writing.hash, writing.slot, row)) hold(shard, writing.hash, row);
}

void RowCache::begin_writing_all() {
  for (Shard& shard : shards_) {
    const Lock lock(shard.mutex);
    for (Stripe& stripe : shard.stripes) ++stripe.writers;
    shrink(shard, 0);
  }
}

void RowCache::end_writing_all(Sequence now) {
  for (Shard& shard : shards_) {
    const Lock lock(shard.mutex);
    for (Stripe& stripe : shard.stripes) stripe.end_write(now);
  }
}

void RowCache::set_limit(std::uint64_t bytes) {
  if (limit_ == bytes) return;
  limit_ = bytes;
  if (bytes_ <= bytes) return;
  for (Shard& shard : shards_) {
    const Lock lock(shard.mutex);
    shrink(shard, bytes / shard_count);
  }
}

std::uint64_t RowCache::hits() const {
  std::uint64_t hits = 0;
  for (const Shard& shard : shards_) {
    const Lock lock(shard.mutex);
    hits += shard.hits;
  }
  return hits;
}

void RowCache::hold(Shard& shard, std::uint64_t hash, const RowRing::Held& row) noexcept {
  const std::uint64_t before = shard.rows.bytes();
  // Without memory for it, the row is just not held.
  std::ignore = guarded([&, rows = &shard.rows] { rows->add(hash, row, limit_ / shard_count); });
  if (shard.rows.bytes() != before) bytes_ += shard.rows.bytes() - before;
}

void RowCache::shrink(Shard& shard, std::uint64_t bytes) {
  const std::uint64_t before = shard.rows.bytes();
  shard.rows.shrink_to(bytes);
  bytes_ -= before - shard.rows.bytes();
}

}  // namespace regiondb::engine
