#pragma once

#include <chrono>

namespace regiondb::cli {

/// For what is worth doing only every few seconds.
class Pace {
 public:
  /// True starts the next wait.
  bool is_due() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::seconds(5)) return false;
    last_ = now;
    return true;
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace regiondb::cli
