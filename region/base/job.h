#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string_view>

#include "engine/failure.h"
#include "region/base/lock_order.h"
#include "regiondb/options.h"

namespace regiondb::region {

/// Runs the user's code, so that whatever it throws becomes an error.
template <typename Callback>
auto call_user(std::string_view what, const Callback& callback) try {
  const LockOrder::Aside aside;
  return callback();
} catch (const Exception&) {
  throw;
} catch (const std::exception& thrown) {
  engine::fail(ErrorCode::refused, "{} threw: {}", what, thrown.what());
} catch (...) {
  engine::fail(ErrorCode::refused, "{} threw", what);
}

/// `done / total`, at most 1.
inline double share(std::integral auto done, std::integral auto total) {
  return std::min(1.0, static_cast<double>(done) / std::max(1.0, static_cast<double>(total)));
}

/// A stretch of some long work: it can be cancelled, and tells how far it has come.
class Job {
 public:
  /// Loops look up once in this many rounds.
  static constexpr std::uint64_t stride = 1024;

  /// `options` must outlive it.
  explicit Job(const JobOptions& options) : options_(&options) {}

  [[nodiscard]] const std::stop_token& stop() const { return options_->stop; }
  void check() const {
    if (stop().stop_requested()) engine::fail(ErrorCode::cancelled, "cancelled");
  }
  /// Also checks. `done` is from 0 to 1.
  void reach(double done) const {
    check();
    if (options_->progress)
      call_user("the progress callback", [&] { options_->progress(at(done)); });
  }
  [[nodiscard]] Job part(double from, double to) const {
    Job part = *this;
    part.from_ = at(from);
    part.to_ = at(to);
    return part;
  }

 private:
  [[nodiscard]] double at(double done) const { return from_ + (to_ - from_) * done; }

  const JobOptions* options_;
  double from_ = 0;
  double to_ = 1;
};

}  // namespace regiondb::region
