#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/iterator.h"
#include "region/read/lanes.h"

namespace regiondb::region {

/// The keys of some lanes without their prefixes: span by span, and within a span its lanes merged
/// or, if any order will do, one after another. Without a snapshot, only any order is consistent.
class KeyScan {
 public:
  /// It starts past the key `after`, unless that is empty.
  KeyScan(const Storage& storage, Storage::Read read, Lanes lanes, Order order,
          std::string after = {});

  /// False at the end.
  bool next() {
    if (current_ == nullptr) return take_next_source();
    current_->iterator.step();
    return (waiting_.empty() && current_->iterator.valid()) || take_next_source();
  }
  /// Both last until the next call of `next` or `stop_filling_cache`.
  [[nodiscard]] std::string_view key() const { return current_->key(); }
  [[nodiscard]] std::string_view value() const { return current_->iterator.value(); }

  void stop_filling_cache();
  /// Gives back what it holds of the storage. Only its counts are of use afterwards.
  void close() { sources_.clear(); }
  [[nodiscard]] const Lanes& lanes() const { return lanes_; }
  [[nodiscard]] Storage::Read read() const { return read_; }
  [[nodiscard]] std::uint64_t lanes_sought() const { return seeks_ - repeated_seeks_; }
  [[nodiscard]] std::uint64_t lanes_skipped() const { return lanes_skipped_; }

 private:
  struct Source {
    engine::Iterator iterator;
    std::size_t prefix_bytes;
    [[nodiscard]] std::string_view key() const { return iterator.key().substr(prefix_bytes); }
  };

  bool take_next_source();
  bool take_next_part();
  void start_span(index::Span span);
  void prefetch_spans();
  void seek_next_lanes();

  const Storage& storage_;
  Storage::Read read_;
  Lanes lanes_;
  Order order_;
  std::string after_;

  std::size_t spans_taken_ = 0;
  std::size_t spans_prefetched_ = 0;
  /// A span is taken in growing parts, so that a scan which ends early has sought few regions.
  std::optional<index::Span> rest_of_span_;
  std::size_t entries_in_part_ = 0;
  /// By position, the regions sought for the span; empty while it is in one part.
  std::vector<bool> was_sought_;
  /// Those yet to be sought, last first.
  std::vector<Lane> unsought_;
  /// Kept from span to span.
  std::vector<Source> sources_;
  /// A heap of the sources that have keys left, but for the current one.
  std::vector<Source*> waiting_;
  Source* current_ = nullptr;
  std::uint64_t seeks_ = 0;
  std::uint64_t repeated_seeks_ = 0;
  std::uint64_t lanes_skipped_ = 0;
};

}  // namespace regiondb::region
