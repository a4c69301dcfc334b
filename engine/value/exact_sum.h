#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace regiondb::engine {

/// A sum of doubles that loses nothing, so that their order cannot change it. Adding fails with
/// `out_of_range` where finite numbers overflow.
class ExactSum {
 public:
  void add(double number);
  void add_product(double a, double b);
  /// The double nearest to the sum.
  [[nodiscard]] double value() const;
  /// `count * squares - this * this`, rounded once: the variance times the count's square.
  [[nodiscard]] double spread(const ExactSum& squares, std::int64_t count) const;

  [[nodiscard]] bool empty() const { return partials_.empty() && not_finite_ == 0; }
  [[nodiscard]] std::size_t heap_bytes() const { return partials_.capacity() * sizeof(double); }

 private:
  /// Shewchuk's expansion: doubles of rising size whose bits do not overlap, and sum to the total.
  std::vector<double> partials_;
  /// The sum of the infinities and NaNs.
  double not_finite_ = 0;
};

}  // namespace regiondb::engine
