#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/sort/record.h"

namespace regiondb::engine {

/// Merges sorted sources, which outlive it. Of equal keys, the earlier source's comes first.
/// A record is valid until the next call.
class RunMerger {
 public:
  template <typename Source>
  void add(Source& source) {
    if (const auto first = source.next()) {
      heap_.push_back({*first, head_of(first->key), sources_.size()});
      sources_.emplace_back([&source] { return source.next(); });
      std::push_heap(heap_.begin(), heap_.end(), comes_after);
    }
  }

  std::optional<Record> next() {
    if (std::exchange(started_, true) && !heap_.empty()) advance_top();
    return heap_.empty() ? std::nullopt : std::optional(heap_.front().record);
  }

 private:
  struct Head {
    Record record;
    KeyHead start;
    std::size_t source = 0;
  };

  static bool comes_after(const Head& a, const Head& b) {
    if (a.start != b.start) return a.start > b.start;
    const int order = a.record.key.compare(b.record.key);
    return order != 0 ? order > 0 : a.source > b.source;
  }

  /// Sifts down in place: unlike a pop and a push, that is quick while one source keeps the lead.
  void advance_top() {
    if (const auto record = sources_[heap_.front().source]()) {
      heap_.front().record = *record;
      heap_.front().start = head_of(record->key);
    } else {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    for (std::size_t parent = 0, child = 1; child < heap_.size();
         parent = child, child = 2 * child + 1) {
      if (child + 1 < heap_.size() && comes_after(heap_[child], heap_[child + 1])) ++child;
      if (!comes_after(heap_[parent], heap_[child])) break;
      std::swap(heap_[parent], heap_[child]);
    }
  }

  std::vector<std::function<std::optional<Record>()>> sources_;
  std::vector<Head> heap_;
  bool started_ = false;
};

}  // namespace regiondb::engine
