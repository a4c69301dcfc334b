#include "region/feed/feed_reader.h"

#include "engine/codec/bytes.h"

namespace regiondb::region {

FeedReader::FeedReader(std::shared_ptr<Core> core, const std::optional<FeedPosition>& after)
    : core_(std::move(core)) {
  const FeedState state = core_->feed.state();
  batch_.position = after.value_or(FeedPosition{state.history, state.trimmed.sequence});
  state.check_readable(position());
  core_->feed.make_durable(position().sequence);
}

bool FeedReader::look_ahead() {
  const FeedState state = core_->feed.state();
  state.check_readable(position());
  if (state.position() == position()) return false;
  core_->feed.make_durable(position().sequence + 1);
  last_ahead_ = std::min(core_->feed.durable(), state.last.sequence);
  ahead_.emplace(core_->storage, Storage::Read{.fill_cache = false},
                 batches_between(position().sequence, last_ahead_));
  return true;
}

const ChangeBatch* FeedReader::next(std::chrono::milliseconds wait,
                                    const std::stop_token& stop) try {
  if (ahead_) {
    ahead_->step();
  } else {
    if (wait > wait.zero()) core_->feed.wait_past(position(), wait, stop);
    if (!look_ahead()) return nullptr;
  }
  const FeedPosition wanted{position().history, position().sequence + 1};
  if (!ahead_->valid() || FeedMark::of_key(ahead_->key()).sequence != wanted.sequence) {
    // A trim may have come between the look at the state and the opening of the iterator.
    core_->feed.state().check_readable(position());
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
