#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "index/region_filter.h"

namespace regiondb::index {
namespace {

TEST(RegionFilter, MissesNothingAndSeldomErrsWhenFull) {
  FilterMemory memory(1 << 20);
  const auto filter = RegionFilter::make(memory, 1, 10000);
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> added;
  while (added.size() < 10000 || !filter->wants_resizing()) {
    filter->add(added.emplace_back(random()));
  }
  EXPECT_GT(added.size(), 12500);
  EXPECT_TRUE(
      std::ranges::all_of(added, [&](std::uint64_t hash) { return filter->may_contain(hash); }));

  int errors = 0;
  for (int i = 0; i < 100000; ++i) errors += filter->may_contain(random()) ? 1 : 0;
  EXPECT_LT(errors, 150);
}

TEST(RegionFilter, HoldsNoValueOfAnotherThatSharesOrHadItsMemory) {
  FilterMemory memory(1 << 20);
  std::mt19937_64 random(1);
  std::vector<std::shared_ptr<RegionFilter>> filters(300);
  std::vector<std::uint64_t> values(filters.size());
  std::vector<std::uint64_t> dropped;
  for (std::size_t round = 0; round < 3 * filters.size(); ++round) {
    const std::size_t position = round < filters.size() ? round : random() % filters.size();
    if (filters[position]) dropped.push_back(values[position]);
    filters[position] = RegionFilter::make(memory, random() % 2, random() % 700);
    filters[position]->add(values[position] = random());
  }

  std::vector<FilterBlocks> blocks(filters.size());
  std::ranges::transform(filters, blocks.begin(), &RegionFilter::blocks);
  const auto holders = [&](std::uint64_t value) {
    std::vector<std::size_t> positions;
    RegionFilter::select(blocks, value, positions);
    return positions;
  };
  for (std::size_t position = 0; position < filters.size(); ++position) {
    EXPECT_EQ(holders(values[position]), std::vector{position});
  }
  for (const std::uint64_t value : dropped) EXPECT_TRUE(holders(value).empty());
}

TEST(RegionFilter, AllOfThemKeepToTheirBudgetAndCanUseAllOfIt) {
  FilterMemory memory(200 << 10);
  std::vector<std::shared_ptr<RegionFilter>> filters;
  EXPECT_EQ(RegionFilter::make(memory, 1, 1000000), nullptr);
  while (auto filter = RegionFilter::make(memory, 1, 0)) {
    filters.push_back(std::move(filter));
    ASSERT_LE(memory.used_bytes(), std::min<std::uint64_t>(200 << 10, filters.size() * 1536));
  }
  EXPECT_EQ(filters.size(), 200);
  EXPECT_FALSE(RegionFilter::affordable(memory, 1, 0));
  filters[100].reset();
  EXPECT_TRUE(RegionFilter::affordable(memory, 1, 0));
  EXPECT_NE(RegionFilter::make(memory, 1, 0), nullptr);
  filters.clear();
  EXPECT_EQ(memory.used_bytes(), 0);
}

}  // namespace
}  // namespace regiondb::index
