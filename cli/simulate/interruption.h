#pragma once

#include <stop_token>
#include <thread>

namespace regiondb::cli::simulate {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP only request a stop. If one of them came, its
/// destructor ends the program by that signal, so what was declared after it has been cleaned up.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token stop() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  /// A signal handler may not request a stop itself.
  std::jthread watcher_;
};

}  // namespace regiondb::cli::simulate
