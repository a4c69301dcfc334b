#include "index/spans.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/value/compare.h"

namespace regiondb::index {
namespace {

bool range_admits(const Range& range, const Key& key) {
  for (std::size_t part = 0; part < range.prefix.size(); ++part) {
    if (std::is_neq(engine::compare(key[part], range.prefix[part]))) return false;
  }
  const auto holds = [&](const std::optional<Bound>& bound, std::weak_ordering side) {
    if (!bound) return true;
    const std::weak_ordering order = engine::compare(key[range.prefix.size()], bound->value);
    return order == side || (std::is_eq(order) && bound->inclusive);
  };
  return holds(range.min, std::weak_ordering::greater) &&
         holds(range.max, std::weak_ordering::less);
}

TEST(Spans, HoldExactlyTheKeysThatTheirRangesAdmit) {
  const std::vector<Value> integers = {nullptr, INT32_MIN, -1, 0, 1, 2, 255, 256, INT32_MAX};
  std::vector<Value> numbers = integers;
  numbers.insert(numbers.end(), {1.5, -0.0, Decimal{20, 1}, Decimal{-5, 1}, INT64_MAX, -1e300});
  const std::vector<Value> texts = {
      nullptr, "", std::string(1, '\0'), "\1", "a", std::string("a\0", 2), "aa", "b"};

  std::mt19937 random(1);
  const auto bound_for = [&](std::size_t part) {
    const std::vector<Value>& values = part == 0 ? numbers : texts;
    return Bound{values[random() % values.size()], random() % 2 == 0};
  };
  for (int round = 0; round < 2000; ++round) {
    const std::vector<engine::KeyPart> parts = {
        {Type::integer(), static_cast<Direction>(random() % 2)},
        {Type::varchar(), static_cast<Direction>(random() % 2)}};
    std::vector<Range> ranges(1 + random() % 4);
    for (Range& range : ranges) {
      for (std::size_t size = random() % 3; range.prefix.size() < size;) {
        range.prefix.push_back(bound_for(range.prefix.size()).value);
      }
      if (range.prefix.size() < 2 && random() % 4 != 0) range.min = bound_for(range.prefix.size());
      if (range.prefix.size() < 2 && random() % 4 != 0) range.max = bound_for(range.prefix.size());
    }

    const std::vector<Span> spans = spans_of(ranges, parts);
    for (const Value& integer : integers) {
      for (const Value& text : texts) {
        const Key key = {integer, text};
        const std::string encoded = encode_exactly(key, parts).value();
        const auto admits = [&](const Range& range) { return range_admits(range, key); };
        ASSERT_EQ(any_contains(spans, encoded), std::ranges::any_of(ranges, admits))
            << "round " << round;
        // Filters and salts rely on a span's equal parts.
        for (const Span& span : spans) {
          if (!any_contains({&span, 1}, encoded)) continue;
          ASSERT_TRUE(span.begin.starts_with(
              *encode_exactly(std::span(key).first(span.equal_parts), parts)));
        }
      }
    }
  }
}

}  // namespace
}  // namespace regiondb::index
