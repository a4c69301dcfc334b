#include <charconv>

#include "region/api/handles.h"
#include "region/feed/feed_reader.h"
#include "region/jobs/backup.h"

namespace regiondb {

std::string FeedPosition::to_string() const { return fmt::format("{:016x}-{}", history, sequence); }

Result<FeedPosition> FeedPosition::parse(std::string_view text) {
  FeedPosition position;
  const char* const dash = std::from_chars(text.begin(), text.end(), position.history, 16).ptr;
  if (dash != text.end()) std::from_chars(dash + 1, text.end(), position.sequence);
  if (position.to_string() == text) return position;
  return Error{
      ErrorCode::invalid_argument,
      fmt::format("'{:.60}' is not a position in a feed, such as 5f0c3a9e1b7d2468-42", text)};
}

struct FeedCursor::State {
  State(std::shared_ptr<region::Core> owner, const std::optional<FeedPosition>& after)
      : core(std::move(owner)),
        reader(core->storage, core->feed, after),
        loan(core->lifetime, [this] { reader.close(); }) {}

  std::shared_ptr<region::Core> core;
  region::FeedReader reader;
  region::Lifetime::Loan loan;
};

FeedCursor region::Handles::feed_cursor(std::shared_ptr<Core> core,
                                        const std::optional<FeedPosition>& after) {
  return FeedCursor(std::make_unique<FeedCursor::State>(std::move(core), after));
}

FeedCursor::FeedCursor(std::unique_ptr<State> state) : state_(std::move(state)) {}
FeedCursor::FeedCursor(FeedCursor&& other) noexcept = default;
FeedCursor& FeedCursor::operator=(FeedCursor&& other) noexcept = default;
FeedCursor::~FeedCursor() = default;

Result<const ChangeBatch*> FeedCursor::next(std::chrono::milliseconds wait,
                                            const std::stop_token& stop) {
  return state_->core->serve(
      {stop}, [&](const JobOptions& job) { return state_->reader.next(wait, job.stop); });
}

FeedPosition FeedCursor::position() const { return state_->reader.position(); }

Result<FeedPosition> Store::backup(const std::filesystem::path& destination) const {
  return core_->serve([&] {
    if (is_cluster_address(destination))
      engine::fail(ErrorCode::unsupported, "a backup goes to a directory, and not to a cluster");
    return region::back_up(core_->storage, core_->options, destination);
  });
}

Result<FeedPosition> Store::feed_position(const std::optional<Snapshot>& snapshot) const {
  return core_->serve([&] {
    core_->feed.check_available();
    const region::SnapshotHandle* const held =
        snapshot ? &region::Handles::handle_of(*snapshot) : nullptr;
    if (held != nullptr && held->core != core_) {
      engine::fail(ErrorCode::invalid_argument, "the snapshot is of another store");
    }
    if (held != nullptr) held->taken.value();
    const region::FeedState state =
        held != nullptr ? region::load_feed_state(core_->storage, held->vantage.view.read())
                        : core_->feed.state();
    core_->feed.make_durable(state.last.sequence);
    return state.position();
  });
}

Result<FeedCursor> Store::changes(const std::optional<FeedPosition>& after) const {
  return core_->serve([&] {
    core_->feed.check_available();
    return region::Handles::feed_cursor(core_, after);
  });
}

Result<void> Store::trim_feed(const FeedPosition& position) const {
  return core_->serve([&] {
    core_->feed.check_available();
    core_->feed.trim(position);
  });
}

Result<bool> Store::apply(const ChangeBatch& batch, const WriteOptions& options) const {
  return core_->serve([&] {
    core_->feed.check_available();
    return core_->follower.apply(batch, options);
  });
}

Result<void> Store::promote() const {
  return core_->serve([&] {
    core_->feed.check_available();
    core_->feed.promote();
  });
}

}  // namespace regiondb
