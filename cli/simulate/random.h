#pragma once

#include <cstdint>

namespace regiondb::cli::simulate {

/// SplitMix64. The standard's distributions differ between libraries, and a seed must not.
class Random {
 public:
  /// Different `streams` of one seed are unrelated.
  template <typename... Streams>
  explicit Random(std::uint64_t seed, Streams... streams) : state_(seed) {
    (absorb(streams), ...);
  }

  void absorb(std::uint64_t number) { state_ = next() ^ number; }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
  /// At least 0 and less than 1.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace regiondb::cli::simulate
