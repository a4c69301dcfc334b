#pragma once

#include <chrono>
#include <string>

#include "regiondb/options.h"

namespace regiondb::cli {

/// Shows how far long work has come, on standard error if that is a terminal. Quick work shows
/// nothing, and the bar leaves nothing behind. One thread at a time may use it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : ProgressBar(std::move(label), true) {}
  /// For work that prints its results as it goes. On a terminal those are progress enough.
  static ProgressBar beside_results(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// From 0 to 1.
  void show(double done);
  /// Call it before printing anything else.
  void clear();
  /// Options that report to this bar.
  JobOptions job() {
    return {.progress = [this](double done) { show(done); }};
  }

 private:
  ProgressBar(std::string label, bool wanted);

  std::string label_;
  bool visible_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_drawing_;
};

}  // namespace regiondb::cli
