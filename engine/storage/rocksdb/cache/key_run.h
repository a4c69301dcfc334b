#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sort/record.h"
#include "engine/storage/rocksdb/cache/edit.h"

namespace regiondb::engine {

/// A few ascending keys with their values, packed. What the keys share is kept once.
class KeyRun {
 public:
  /// The most bytes of keys and values.
  static constexpr std::size_t most_bytes = 32 << 10;

  KeyRun() = default;
  explicit KeyRun(std::span<const Record> records);
  /// The keys of `first` must come before those of `second`.
  KeyRun(const KeyRun& first, const KeyRun& second);
  /// `edits` ascend, and of those for one key the last counts.
  KeyRun(const KeyRun& old, std::span<const KeyEdit> edits);

  [[nodiscard]] std::size_t size() const { return cuts_.size() / 2; }
  [[nodiscard]] std::string_view shared() const { return part(0, cuts_.empty() ? 0 : cuts_[0]); }
  /// A key without its shared start.
  [[nodiscard]] std::string_view tail(std::size_t position) const {
    return part(cuts_[2 * position], cuts_[2 * position + 1]);
  }
  [[nodiscard]] std::string_view value(std::size_t position) const {
    return part(cuts_[2 * position + 1], cuts_[2 * position + 2]);
  }
  /// A run is seldom in the processor's caches, and asked for at once, its parts arrive together.
  /// GCC would drop a call of this, as one that has no effect.
  [[gnu::always_inline]] void prefetch() const {
    for (std::size_t cut = 0; cut < cuts_.size(); cut += 32) __builtin_prefetch(&cuts_[cut]);
    const std::size_t stride = std::max<std::size_t>(64, bytes_.size() / 32);
    for (std::size_t offset = 0; offset < bytes_.size(); offset += stride)
      __builtin_prefetch(&bytes_[offset]);
  }
  /// How many of its keys are less than `key`.
  [[nodiscard]] std::size_t rank(std::string_view key) const;
  /// Of whole keys, and values.
  [[nodiscard]] std::size_t unpacked_bytes() const {
    return bytes_.size() + size() * shared().size();
  }
  [[nodiscard]] std::size_t held_bytes() const { return bytes_.capacity() + 2 * cuts_.capacity(); }

 private:
  [[nodiscard]] std::string_view part(std::size_t begin, std::size_t end) const {
    return {bytes_.data() + begin, end - begin};
  }
  void cut() { cuts_.push_back(static_cast<std::uint16_t>(bytes_.size())); }

  std::string bytes_;
  /// Where the shared start ends in `bytes_`, and then each tail and each value.
  std::vector<std::uint16_t> cuts_;
};

}  // namespace regiondb::engine
