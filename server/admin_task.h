#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "regiondb/options.h"
#include "server/admin_wire.h"

namespace regiondb::server {

/// A request under way. It works on a thread of its own, so that the connection's thread can send
/// what it has found, and how far it has come, in the middle of one long call.
class AdminTask {
 public:
  AdminTask(std::function<void(AdminTask&)> work, const std::stop_token& stop);

  // For the work.

  /// Waits while the client is behind. Throws once the task is stopped.
  template <typename T>
  void send(const T& value) {
    append(wire::pack(wire::Item::value, value));
  }
  [[nodiscard]] JobOptions job();
  void set_progress(double done);

  // For the connection.

  /// Waits for some whole items. Empty at the end.
  std::optional<std::string> next();
  /// Stops the work, and waits for it.
  void end();

 private:
  void run(const std::function<void(AdminTask&)>& work);
  void append(const std::string& item);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string items_;
  std::optional<double> progress_;
  bool done_ = false;

  std::stop_source stop_;
  std::stop_callback<std::function<void()>> pass_on_stop_;
  std::jthread thread_;
};

}  // namespace regiondb::server
