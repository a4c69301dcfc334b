#include "region/read/estimate.h"

#include <algorithm>
#include <optional>

#include "engine/storage/iterator.h"

namespace regiondb::region {
namespace {

constexpr std::size_t sample_size = 32;

/// Calls `visit` with items spread evenly over the list, and returns with how many.
template <typename Item, typename Visit>
std::size_t sample(const std::vector<Item>& items, Visit visit) {
  const std::size_t count = std::min(items.size(), sample_size);
  for (std::size_t i = 0; i < count; ++i) visit(items[(2 * i + 1) * items.size() / (2 * count)]);
  return count;
}

}  // namespace

KeyEstimate estimate_keys(const Storage& storage, Storage::Read read, const Lanes& lanes,
                          std::uint64_t most_counted) {
  std::vector<Lane> sampled;
  const std::size_t spans_sampled = sample(lanes.spans(), [&](const index::Span& span) {
    std::ranges::move(lanes.of(span), std::back_inserter(sampled));
  });
  if (sampled.empty()) return {};

  KeyEstimate estimate;
  std::uint64_t bytes = 0;
  std::optional<engine::Iterator> key;
  const std::size_t lanes_sampled = sample(sampled, [&](const Lane& lane) {
    if (key) {
      key->seek(lane.range);
    } else {
      key.emplace(storage, read, lane.range);
    }
    std::uint64_t here = 0;
    for (; key->valid() && estimate.counted < most_counted;
         key->step(), ++estimate.counted, ++here) {
      bytes += key->key().size() + key->value().size();
    }
    if (key->valid()) {
      estimate.exact = false;
      here = std::max(here + 1, storage.estimate_keys(lane.range));
    }
    estimate.keys += here;
  });

  estimate.seeks = sampled.size() * lanes.spans().size() / spans_sampled;
  estimate.keys = estimate.keys * estimate.seeks / lanes_sampled;
  estimate.exact &= lanes_sampled == estimate.seeks;
  estimate.mean_bytes = bytes / std::max<std::uint64_t>(1, estimate.counted);
  return estimate;
}

}  // namespace regiondb::region
