#include "server/admin_task.h"

namespace regiondb::server {
namespace {

/// Items gather until there are this many bytes of them, or for this long.
constexpr std::size_t gathered_item_bytes = std::size_t{64} << 10;
constexpr std::chrono::milliseconds gathering_time{20};

}  // namespace

AdminTask::AdminTask(std::function<void(AdminTask&)> work, const std::stop_token& stop)
    : pass_on_stop_(stop, [this] { stop_.request_stop(); }),
      thread_([this, work = std::move(work)](const std::stop_token& ending) {
        const std::stop_callback pass_on(ending, [this] { stop_.request_stop(); });
        run(work);
      }) {}

void AdminTask::run(const std::function<void(AdminTask&)>& work) {
  std::optional<Error> error;
  try {
    work(*this);
  } catch (const Exception& failure) {
    error = failure.error();
  } catch (const std::exception& failure) {
    error = {ErrorCode::limit_exceeded, std::string("the server failed: ") + failure.what()};
  }
  const std::scoped_lock lock(mutex_);
  if (error) items_ += wire::pack(wire::Item::failure, *error);
  done_ = true;
  changed_.notify_all();
}

void AdminTask::append(const std::string& item) {
  std::unique_lock lock(mutex_);
  // An item that there is room for is sent, since it may tell of work that has been done.
  if (!changed_.wait(lock, stop_.get_token(), [&] { return items_.size() < gathered_item_bytes; }))
    throw Exception({ErrorCode::cancelled, "the statement was cancelled"});
  const bool is_first = items_.empty();
  items_ += item;
  if (is_first || items_.size() >= gathered_item_bytes) changed_.notify_all();
}

JobOptions AdminTask::job() {
  return {stop_.get_token(), [this](double done) { set_progress(done); }};
}

void AdminTask::set_progress(double done) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(progress_, done)) changed_.notify_all();
}

std::optional<std::string> AdminTask::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return done_ || progress_ || !items_.empty(); });
  changed_.wait_for(lock, gathering_time,
                    [&] { return done_ || items_.size() >= gathered_item_bytes; });
  if (progress_) items_ += wire::pack(wire::Item::progress, *std::exchange(progress_, {}));
  if (items_.empty()) return std::nullopt;
  changed_.notify_all();
  return std::exchange(items_, {});
}

void AdminTask::end() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
}

}  // namespace regiondb::server
