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
    if (unsought_.empty() && !take_next_span()) return false;
    seek_next_lanes();
    std::ranges::make_heap(waiting_, comes_later);
  }
  std::ranges::pop_heap(waiting_, comes_later);
  current_ = waiting_.back();
  waiting_.pop_back();
  return true;
}

bool KeyScan::take_next_span() {
  const std::vector<index::Span>& spans = lanes_.spans();
  if (spans_taken_ == spans.size()) return false;
  const std::size_t position = spans_taken_++;
  unsought_ = lanes_.of(spans[order_ == Order::reverse ? spans.size() - 1 - position : position]);

  if (!after_.empty()) {
    for (auto& [range, prefix_bytes] : unsought_) {
      const std::string passed = range.begin.substr(0, prefix_bytes) + after_;
      if (order_ == Order::reverse) {
        range.end = std::min(range.end, passed);
      } else {
        range.begin = std::max(range.begin, passed + '\0');
      }
    }
    std::erase_if(unsought_, [](const Lane& lane) { return lane.range.begin >= lane.range.end; });
  }
  std::ranges::reverse(unsought_);
  lanes_skipped_ += lanes_.width() - unsought_.size();
  return true;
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
  lanes_sought_ += count;
}

void KeyScan::stop_filling_cache() {
  read_.fill_cache = false;
  for (Source& source : sources_) source.iterator.stop_filling_cache();
}

}  // namespace regiondb::region
