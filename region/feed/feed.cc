#include "region/feed/feed.h"

#include <algorithm>
#include <random>

#include "engine/codec/bytes.h"
#include "engine/storage/iterator.h"

namespace regiondb::region {
namespace {

void start_history(FeedState& state) {
  std::random_device entropy;
  state.history = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
  state.role = Role::leader;
}

FeedMark mark_of_batch(const Storage& storage, std::uint64_t sequence) {
  const engine::Iterator batch(storage, {.fill_cache = false},
                               batches_between(sequence - 1, sequence));
  if (!batch.valid()) engine::fail_damaged(fmt::format("batch {} of the feed is gone", sequence));
  return FeedMark::of_key(batch.key());
}

}  // namespace

Feed::Feed(const StoreOptions& options, Storage& storage, const Upkeep& upkeep)
    : options_(options),
      storage_(storage),
      upkeep_(upkeep),
      state_(storage.is_shared() ? FeedState() : load_feed_state(storage)) {
  // Recovery has written what the log held to files.
  durable_ = state_.last.sequence;
  if (state_.history != 0 || storage.is_shared()) return;
  start_history(state_);
  Storage::Batch batch(storage);
  store_feed_state(state_, batch);
  storage.write(batch, /*sync=*/true);
}

void Feed::check_available() const {
  if (storage_.is_shared())
    engine::fail(ErrorCode::unsupported, "a store on a cluster has no change feed");
}

std::uint64_t Feed::append(const FeedRecord& record, const Mandate& mandate, Storage::Batch& batch,
                           const std::function<void()>& write) {
  check_available();
  const LockOrder::Place place(Rank::feed);
  const engine::Lock lock(mutex_);
  FeedState next = state_;
  if (mandate) {
    // The store may have been written to or promoted since `follow` looked.
    state_.check_history(*mandate);
    next.role = Role::follower;
  } else if (state_.role == Role::follower) {
    engine::fail(ErrorCode::refused,
                 "this store is a follower, so table {} takes changes only from its leader; "
                 "promote the store first",
                 record.table_name());
  } else if (state_.role == Role::copy) {
    start_history(next);
  }

  next.last = {state_.last.sequence + 1, state_.last.total_bytes + record.bytes().size()};
  batch.put(Family::changes, next.last.key(), record.bytes());
  const std::uint64_t most_bytes = options_.max_feed_bytes;
  const auto bytes_after = [&](const FeedMark& mark) {
    return next.last.total_bytes - mark.total_bytes;
  };
  if (most_bytes > 0 && bytes_after(next.trimmed) > most_bytes) {
    // With a margin, so that few writes have to.
    erase_oldest(next, batch, [&](const FeedMark& mark) {
      return bytes_after(mark) <= most_bytes - most_bytes / 8;
    });
  }
  commit(next, batch, write);
  return next.last.sequence;
}

void Feed::erase_oldest(FeedState& next, Storage::Batch& batch,
                        const std::function<bool(const FeedMark&)>& enough) const {
  FeedMark too_few = state_.trimmed;
  next.trimmed = state_.last;
  while (too_few.sequence + 1 < next.trimmed.sequence) {
    const FeedMark middle = mark_of_batch(storage_, (too_few.sequence + next.trimmed.sequence) / 2);
    (enough(middle) ? next.trimmed : too_few) = middle;
  }
  if (next.trimmed.sequence == state_.trimmed.sequence) return;
  batch.erase(batches_between(state_.trimmed.sequence, next.trimmed.sequence));
}

void Feed::commit(const FeedState& next, Storage::Batch& batch,
                  const std::function<void()>& write) {
  const bool new_role = next.role != state_.role;
  const bool trims = next.trimmed.sequence != state_.trimmed.sequence;
  if (new_role || trims) store_feed_state(next, batch);
  write();
  // A new history renames positions that are durable already.
  if (new_role) storage_.sync();
  const FeedState old = std::exchange(state_, next);
  moved_.notify_all();
  if (!trims) return;
  const KeyRange erased = batches_between(old.trimmed.sequence, next.trimmed.sequence);
  upkeep_.after_erasure({&erased, 1});
}

void Feed::commit(const FeedState& next, Storage::Batch& batch) {
  commit(next, batch, [&] { storage_.write(batch, /*sync=*/false); });
}

void Feed::make_durable(std::uint64_t sequence) {
  if (durable_ >= sequence) return;
  const std::scoped_lock syncing(sync_mutex_);
  if (durable_ >= sequence) return;
  const std::uint64_t written = state().last.sequence;
  storage_.sync();
  durable_ = written;
}

FeedState Feed::state() const {
  const engine::Lock lock(mutex_);
  return state_;
}

void Feed::wait_past(const FeedPosition& position, std::chrono::milliseconds wait,
                     const std::stop_token& stop) const {
  // A longer wait would overflow the clock.
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  const engine::Lock lock(mutex_);
  moved_.wait_for(mutex_, stop, std::min(wait, longest),
                  [&]() REQUIRES(mutex_) { return state_.position() != position; });
}

void Feed::trim(const FeedPosition& position) {
  {
    const engine::Lock lock(mutex_);
    state_.check_reached(position);
    if (position.sequence <= state_.trimmed.sequence) return;
    FeedState next = state_;
    Storage::Batch batch(storage_);
    erase_oldest(next, batch,
                 [&](const FeedMark& mark) { return mark.sequence >= position.sequence; });
    commit(next, batch);
  }
  if (options_.sync) storage_.sync();
}

void Feed::promote() {
  const engine::Lock lock(mutex_);
  if (state_.role == Role::leader) return;
  FeedState next = state_;
  start_history(next);
  Storage::Batch batch(storage_);
  commit(next, batch);
}

bool Feed::is_next(const FeedPosition& position) const {
  state_.check_history(position);
  if (state_.role == Role::leader) {
    engine::fail(ErrorCode::refused,
                 "this store makes its own changes; only a backup of it can apply them");
  }
  if (position.sequence > state_.last.sequence + 1) {
    engine::fail(ErrorCode::precondition_failed,
                 "there is a gap before {}: this store needs the changes after {}",
                 position.to_string(), state_.position().to_string());
  }
  return position.sequence > state_.last.sequence;
}

bool Feed::follow(const FeedPosition& position, const std::function<void()>& repeat_change) {
  const std::scoped_lock following(follow_mutex_);
  {
    const engine::Lock lock(mutex_);
    if (!is_next(position)) {
      if (state_.role == Role::follower) return false;
      FeedState next = state_;
      next.role = Role::follower;
      Storage::Batch batch(storage_);
      commit(next, batch);
      return false;
    }
  }
  const Result<void> outcome = engine::guarded(repeat_change);

  const engine::Lock lock(mutex_);
  if (!outcome.ok()) {
    engine::fail(outcome.error().code, "cannot apply {}: {}", position.to_string(),
                 outcome.error().message);
  }
  if (state_.last.sequence < position.sequence) {
    engine::fail(ErrorCode::invalid_argument, "cannot apply {}: it changes nothing",
                 position.to_string());
  }
  return true;
}

}  // namespace regiondb::region
