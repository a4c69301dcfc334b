#include "region/feed/feed_reader.h"

#include "engine/codec/bytes.h"

namespace regiondb::region {

FeedReader::FeedReader(const Storage& storage, Feed& feed, const std::optional<FeedPosition>& after)
    : storage_(storage), feed_(feed) {
  const FeedState state = feed_.state();
  batch_.position = after.value_or(FeedPosition{state.history, state.trimmed.sequence});
  state.check_readable(position());
  feed_.make_durable(position().sequence);
}

bool FeedReader::look_ahead() {
  const FeedState state = feed_.state();
  state.check_readable(position());
  if (state.position() == position()) return false;
  feed_.make_durable(position().sequence + 1);
  last_ahead_ = std::min(feed_.durable(), state.last.sequence);
  ahead_.emplace(storage_, Storage::Read{.fill_cache = false},
                 batches_between(position().sequence, last_ahead_));
  return true;
}

const ChangeBatch* FeedReader::next(std::chrono::milliseconds wait,
                                    const std::stop_token& stop) try {
  if (ahead_) {
    ahead_->step();
  } else {
    if (wait > wait.zero()) feed_.wait_past(position(), wait, stop);
    if (!look_ahead()) return nullptr;
  }
  const FeedPosition wanted{position().history, position().sequence + 1};
  if (!ahead_->valid() || FeedMark::of_key(ahead_->key()).sequence != wanted.sequence) {
    // A trim may have come between the look at the state and the opening of the iterator.
    feed_.state().check_readable(position());
    engine::fail_damaged("the feed lacks batch " + wanted.to_string());
  }
  batch_ = decoder_.decode(ahead_->value());
  batch_.position = wanted;
  if (wanted.sequence == last_ahead_) ahead_.reset();
  return &batch_;
} catch (...) {
  // So that another call meets the same batch again.
  ahead_.reset();
  throw;
}

}  // namespace regiondb::region
