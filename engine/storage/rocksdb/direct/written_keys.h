#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace regiondb::engine {

/// A Bloom filter of the rows written since some moment, by their keys' hashes. Any thread may use
/// it.
class WrittenKeys {
 public:
  /// With less than a word, it has all keys from the start.
  explicit WrittenKeys(std::uint64_t bytes) : words_(bytes / 8), has_all_(words_.empty()) {}

  void add(std::uint64_t hash) {
    if (has_all_) return;
    const std::uint64_t bits = bits_of(hash);
    if ((words_[word_of(hash)].fetch_or(bits) & bits) == bits) return;
    if (++keys_ > 3 * usual_keys_per_word * words_.size()) add_all();
  }
  void add_all() { has_all_ = true; }

  [[nodiscard]] bool may_have(std::uint64_t hash) const {
    return has_all_ || (~words_[word_of(hash)] & bits_of(hash)) == 0;
  }
  [[nodiscard]] bool has_all() const { return has_all_; }
  [[nodiscard]] bool is_crowded() const {
    return has_all_ || keys_ > usual_keys_per_word * words_.size();
  }

 private:
  static constexpr std::uint64_t usual_keys_per_word = 4;

  [[nodiscard]] std::size_t word_of(std::uint64_t hash) const {
    return ((hash >> 32) * words_.size()) >> 32;
  }
  static std::uint64_t bits_of(std::uint64_t hash) {
    std::uint64_t bits = 0;
    for (const int shift : {0, 6, 12, 18}) bits |= std::uint64_t{1} << (hash >> shift & 63);
    return bits;
  }

  std::vector<std::atomic<std::uint64_t>> words_;
  std::atomic<bool> has_all_;
  std::atomic<std::uint64_t> keys_;
};

}  // namespace regiondb::engine
