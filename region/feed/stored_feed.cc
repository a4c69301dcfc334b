#include "region/feed/stored_feed.h"

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/storage/iterator.h"

namespace regiondb::region {
namespace {

constexpr std::string_view feed_state_key = "feed";
constexpr std::uint64_t feed_state_version = 1;

}  // namespace

std::string FeedMark::key() const {
  std::string key;
  engine::put_number(key, sequence);
  engine::put_number(key, total_bytes);
  return key;
}

FeedMark FeedMark::of_key(std::string_view key) {
  return {engine::take_number(key), engine::take_number(key)};
}

void FeedState::check_history(const FeedPosition& position) const {
  if (position.history == history) return;
  engine::fail(ErrorCode::refused,
               "position {} is of another history than this store, which is at {}: they are "
               "different stores, or one is a copy that has been promoted or written to",
               position.to_string(), this->position().to_string());
}

void FeedState::check_reached(const FeedPosition& position) const {
  check_history(position);
  if (position.sequence <= last.sequence) return;
  engine::fail(ErrorCode::out_of_range, "position {} is ahead of this store, which is at {}",
               position.to_string(), this->position().to_string());
}

void FeedState::check_readable(const FeedPosition& after) const {
  check_reached(after);
  if (after.sequence >= trimmed.sequence) return;
  engine::fail(ErrorCode::out_of_range,
               "changes after {} have been trimmed, and the feed now starts after {}; start again "
               "from a new backup or export",
               after.to_string(), FeedPosition{history, trimmed.sequence}.to_string());
}

engine::KeyRange batches_between(std::uint64_t after, std::uint64_t last) {
  return {engine::Family::changes, FeedMark{after + 1}.key(), FeedMark{last + 1}.key()};
}

FeedState load_feed_state(const engine::Storage& storage, engine::Storage::Read read) {
  FeedState state;
  if (std::string record; storage.get(engine::Family::catalog, feed_state_key, read, record)) {
    std::string_view in = record;
    const std::uint64_t version = engine::take_number(in);
    state.history = engine::take_fixed(in);
    state.role = static_cast<Role>(engine::take_byte(in));
    if (version != feed_state_version || state.role > Role::follower) {
      engine::fail_damaged("the feed's state is in an unknown form");
    }
    state.trimmed = FeedMark::of_key(in);
  }
  const engine::Iterator newest(
      storage, read, {engine::Family::changes, FeedMark{state.trimmed.sequence + 1}.key()},
      /*reverse=*/true);
  state.last = newest.valid() ? FeedMark::of_key(newest.key()) : state.trimmed;
  return state;
}

void store_feed_state(const FeedState& state, engine::Storage::Batch& batch) {
  std::string record;
  engine::put_number(record, feed_state_version);
  engine::put_fixed(record, state.history);
  record += static_cast<char>(state.role);
  batch.put(engine::Family::catalog, feed_state_key, record + state.trimmed.key());
}

}  // namespace regiondb::region
