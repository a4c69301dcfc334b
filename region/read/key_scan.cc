#include "region/read/key_scan.h"

#include <algorithm>

namespace regiondb::region {

KeyScan::KeyScan(const Storage& storage, Storage::Read read, Lanes lanes, Order order,
                 std::string after)
    : storage_(storage),
      read_(read),
      lanes_(std::move(lanes)),
      order_(order),
      after_(std::move(after)) {}

bool KeyScan::take_next_source() {
  const auto comes_later = [&](const Source* a, const Source* b) {
    return order_ == Order::reverse ? a->key() < b->key() : b->key() < a->key();
  };
  if (current_ != nullptr && current_->iterator.valid()) {
    if (comes_later(waiting_.front(), current_)) return true;
    waiting_.push_back(current_);
    std::ranges::push_heap(waiting_, comes_later);
  }
  current_ = nullptr;
  while (waiting_.empty()) {
    if (unsought_.empty() && !take_next_part()) return false;
    seek_next_lanes();
    std::ranges::make_heap(waiting_, comes_later);
  }
  std::ranges::pop_heap(waiting_, comes_later);
  current_ = waiting_.back();
  waiting_.pop_back();
  return true;
}

bool KeyScan::take_next_part() {
  const bool reverse = order_ == Order::reverse;
  const std::vector<index::Span>& spans = lanes_.spans();
  while (!rest_of_span_) {
    if (spans_taken_ == spans.size()) return false;
    if (spans_taken_ == spans_prefetched_) prefetch_spans();
    const std::size_t position = spans_taken_++;
    start_span(spans[reverse ? spans.size() - 1 - position : position]);
  }
  // In any order, lanes are sought one at a time anyway.
  unsought_ =
      lanes_.take(rest_of_span_, order_ == Order::any ? SIZE_MAX : entries_in_part_, reverse);
  entries_in_part_ *= 4;
  std::ranges::reverse(unsought_);

  std::size_t repeated = 0;
  if (rest_of_span_ || lanes_.may_repeat()) was_sought_.resize(lanes_.width());
  for (const Lane& lane : was_sought_.empty() ? std::span<Lane>() : unsought_) {
    repeated += was_sought_[lane.region] ? 1 : 0;
    was_sought_[lane.region] = true;
  }
  repeated_seeks_ += repeated;
  lanes_skipped_ -= unsought_.size() - repeated;
  return true;
}

void KeyScan::prefetch_spans() {
  constexpr std::size_t enough_lanes = 256;
  const std::vector<index::Span>& spans = lanes_.spans();
  if (!storage_.is_shared()) spans_prefetched_ = spans.size();
  std::vector<KeyRange> ranges;
  while (spans_prefetched_ < spans.size() && ranges.size() < enough_lanes) {
    const std::size_t next = spans_prefetched_++;
    for (Lane& lane : lanes_.of(spans[order_ == Order::reverse ? spans.size() - 1 - next : next]))
      ranges.push_back(std::move(lane.range));
  }
  if (ranges.size() > 1) storage_.prefetch(ranges, read_);
}

void KeyScan::start_span(index::Span span) {
  lanes_skipped_ += lanes_.width();
  was_sought_.clear();
  entries_in_part_ = Lanes::entries_in_first_part;
  if (!after_.empty() && order_ == Order::reverse) {
    span.end = span.end.empty() ? after_ : std::min(span.end, after_);
  } else if (!after_.empty()) {
    span.begin = std::max(span.begin, after_ + '\0');
  }
  if (span.end.empty() || span.begin < span.end) rest_of_span_ = std::move(span);
}

void KeyScan::seek_next_lanes() {
  const std::size_t count =
      order_ == Order::any ? std::min<std::size_t>(1, unsought_.size()) : unsought_.size();
  // Nothing points into the sources now, and nothing will move them while something does.
  sources_.reserve(count);
  for (std::size_t i = 0; i < count; ++i, unsought_.pop_back()) {
    Lane& lane = unsought_.back();
    if (i == sources_.size()) {
      sources_.push_back({{storage_, read_, std::move(lane.range), order_ == Order::reverse}, 0});
    } else {
      sources_[i].iterator.seek(std::move(lane.range));
    }
    sources_[i].prefix_bytes = lane.prefix_bytes;
    if (sources_[i].iterator.valid()) waiting_.push_back(&sources_[i]);
  }
  seeks_ += count;
}

void KeyScan::stop_filling_cache() {
  read_.fill_cache = false;
  for (Source& source : sources_) source.iterator.stop_filling_cache();
}

}  // namespace regiondb::region
