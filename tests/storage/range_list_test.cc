#include "engine/storage/rocksdb/cache/range_list.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tests/storage/keys.h"

namespace regiondb::test {
namespace {

TEST(RangeList, FindsWhatAMapDoesAsItGrowsAndEmpties) {
  // With the longer starts, heads tell few keys apart, or none.
  for (const std::size_t shared_bytes : {0, 10, 40}) {
    std::mt19937 random(shared_bytes);
    const auto key = [&](int number) {
      return std::string(shared_bytes, 'k') + numbered_key(number);
    };
    engine::RangeList list;
    std::map<std::string, engine::RangeList::Known> by_end;
    const auto range_in = [](const engine::RangeList::Slot* slot) {
      return slot != nullptr ? slot->range : nullptr;
    };
    for (int step = 0; step < 12'000; ++step) {
      const int start = 4 * static_cast<int>(random() % 1000);
      const bool grows = step / 3000 % 2 == 0;
      if (const auto old = by_end.lower_bound(key(start + 2)); !grows && old != by_end.end()) {
        list.erase(*old->second);
        by_end.erase(old);
      } else if (grows && !by_end.contains(key(start + 2))) {
        list.insert(by_end[key(start + 2)] = std::make_shared<engine::KnownRange>(
                        engine::KnownRange{key(start), key(start + 2)}));
      }
      const std::string sought = key(static_cast<int>(random() % 4010));
      const auto after = by_end.upper_bound(sought);
      ASSERT_EQ(range_in(list.first_after(sought)), after != by_end.end() ? after->second : nullptr)
          << "stale page";
      ASSERT_EQ(range_in(list.last_by(sought)),
                after != by_end.begin() ? std::prev(after)->second : nullptr)
          << "stale page";
      ASSERT_EQ(list.empty(), by_end.empty());
    }
  }
}

}  // namespace
}  // namespace regiondb::test
