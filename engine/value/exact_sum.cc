#include "engine/value/exact_sum.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/failure.h"

namespace regiondb::engine {
namespace {

[[noreturn]] void fail_to_sum_doubles() {
  fail(ErrorCode::out_of_range, "a sum does not fit DOUBLE");
}

}  // namespace

void ExactSum::add(double number) {
  if (!std::isfinite(number)) {
    not_finite_ += number;
    return;
  }
  std::size_t kept = 0;
  for (double partial : partials_) {
    if (std::abs(number) < std::abs(partial)) std::swap(number, partial);
    const double rounded = number + partial;
    const double lost = partial - (rounded - number);
    if (lost != 0) partials_[kept++] = lost;
    number = rounded;
  }
  if (!std::isfinite(number)) fail_to_sum_doubles();
  partials_.resize(kept);
  partials_.push_back(number);
}

void ExactSum::add_product(double a, double b) {
  const double product = a * b;
  if (!std::isfinite(a) || !std::isfinite(b)) return add(product);
  if (!std::isfinite(product)) fail_to_sum_doubles();
  add(product);
  add(std::fma(a, b, -product));
}

double ExactSum::value() const {
  if (not_finite_ != 0) return not_finite_;
  double total = 0;
  for (std::size_t left = partials_.size(); left > 0; --left) {
    const double rounded = total + partials_[left - 1];
    const double lost = partials_[left - 1] - (rounded - total);
    total = rounded;
    if (lost == 0) continue;
    // If that was a tie, the smaller partials break it.
    const bool leans = left > 1 && (lost < 0) == (partials_[left - 2] < 0);
    const double other = total + 2 * lost;
    return leans && other - total == 2 * lost ? other : total;
  }
  return total;
}

double ExactSum::spread(const ExactSum& squares, std::int64_t count) const {
  if (not_finite_ != 0) return std::nan("");
  ExactSum difference;
  for (const double part : squares.partials_) {
    difference.add_product(static_cast<double>(count), part);
  }
  for (const double a : partials_) {
    for (const double b : partials_) difference.add_product(-a, b);
  }
  // Only products too small for a double could leave it below zero.
  return std::max(difference.value(), 0.0);
}

}  // namespace regiondb::engine
