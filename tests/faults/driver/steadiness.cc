#include "tests/faults/driver/steadiness.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <stdexcept>
#include <utility>

namespace regiondb::test {
namespace {

std::uint64_t count_entries(const std::filesystem::path& directory) {
  return std::distance(std::filesystem::directory_iterator(directory), {});
}

std::uint64_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

Steadiness::Steadiness(Store store, std::filesystem::path directory, std::uint64_t goal)
    : store_(std::move(store)), directory_(std::move(directory)), goal_(goal) {}

void Steadiness::note(std::uint64_t done) {
  current_.files = std::max(current_.files, count_entries(directory_));
  current_.descriptors = std::max(current_.descriptors, count_entries("/proc/self/fd"));
  current_.heap_megabytes = std::max(current_.heap_megabytes, heap_bytes() >> 20);
  if (10 * done < (tenths_.size() + 1) * goal_) return;

  const std::chrono::duration<double> taken = Clock::now() - current_start_;
  current_start_ = Clock::now();
  current_.done = done;
  current_.rate =
      static_cast<double>(done - (tenths_.empty() ? 0 : tenths_.back().done)) / taken.count();
  current_.stalled_ms =
      std::chrono::duration<double, std::milli>(store_.statistics().stalled).count();
  tenths_.push_back(std::exchange(current_, {}));
}

std::string Steadiness::table() const {
  std::string text = "   done  a second  files  descriptors  heap, MB  stalled so far, ms\n";
  for (const Tenth& tenth : tenths_) {
    text += fmt::format("{:7} {:9.0f} {:6} {:12} {:9} {:19.0f}\n", tenth.done, tenth.rate,
                        tenth.files, tenth.descriptors, tenth.heap_megabytes, tenth.stalled_ms);
  }
  return text;
}

void Steadiness::check() const {
  if (tenths_.size() < 2) return;
  const auto first = std::span(tenths_).first(tenths_.size() / 2);
  const auto second = std::span(tenths_).subspan(first.size());
  for (const auto& [name, held] : {std::pair{"files", &Tenth::files},
                                   {"descriptors", &Tenth::descriptors},
                                   {"MB of heap", &Tenth::heap_megabytes}}) {
    const std::uint64_t before = std::ranges::max(first, {}, held).*held;
    // A burst passes, and a leak lifts even the least.
    const std::uint64_t after =
        std::ranges::min(second.last((second.size() + 1) / 2), {}, held).*held;
    if (after <= before + before / 4 + 32) continue;
    throw std::logic_error(fmt::format("{} {} have become {}", before, name, after));
  }
}

}  // namespace regiondb::test
