#pragma once

#include <mutex>
#include <stop_token>

#include "regiondb/session.h"

namespace regiondb::server {

/// Lets other threads cancel what a connection is working on. Between requests that does nothing.
class Canceller {
 public:
  /// The token fires if the work is cancelled. The session must last until `finish`.
  std::stop_token begin(Session& session) {
    const std::scoped_lock lock(mutex_);
    if (stop_.stop_requested()) stop_ = {};
    session_ = &session;
    return stop_.get_token();
  }
  void finish() {
    const std::scoped_lock lock(mutex_);
    session_ = nullptr;
  }
  void cancel() {
    const std::scoped_lock lock(mutex_);
    if (session_ == nullptr) return;
    stop_.request_stop();
    session_->cancel();
  }

 private:
  std::mutex mutex_;
  std::stop_source stop_;
  Session* session_ = nullptr;
};

}  // namespace regiondb::server
