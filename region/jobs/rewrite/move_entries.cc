#include "region/jobs/rewrite/move_entries.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "index/prefixes.h"
#include "region/jobs/rewrite/filters.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rewrite/survey.h"

namespace regiondb::region {
namespace {

/// RocksDB's estimates are poor for a range this small, and reading it is quick.
constexpr std::uint64_t quick_to_measure_bytes = std::uint64_t{16} << 20;
/// Each run that is being written may have a file open, with its buffers.
constexpr std::size_t most_open_runs = 32;

using RegionSpan = std::span<const std::shared_ptr<const Region>>;

/// The regions that go, and those that come.
struct Replacement {
  std::size_t first = 0;
  Regions sources{};
  Regions pieces{};
};

Replacement replacement_for(const Workshop& shop, const TableState& table, const NewShape& shape,
                            bool filtered) {
  const auto sources = RegionSpan(table.regions).subspan(shape.first, shape.count);
  const std::size_t pieces = shape.places.size() + 1;
  std::map<std::uint64_t, std::uint64_t> values_by_index;
  for (const Region::LocalIndex& held : sources.front()->indexes) {
    if (sources.back()->find(held.id) == nullptr) continue;
    for (const auto& source : sources) {
      values_by_index[held.id] += leading_values_in(shop.storage, *source, held.id);
    }
  }

  Replacement replacement{shape.first, {sources.begin(), sources.end()}};
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const auto region =
        std::make_shared<Region>(table.layout->id(), shop.catalog.new_id(),
                                 piece == 0 ? sources.front()->start : shape.places[piece - 1],
                                 piece == 0 ? sources.front()->automatic : shape.automatic);
    for (const auto& [id, values] : values_by_index) {
      // Between every piece having all the values, and each having its own.
      const std::uint64_t expected = 2 * values / (pieces + 1);
      const bool has_filter = filtered && !table.find_index(id)->layout->is_for_expiry();
      region->indexes.push_back(
          {id, has_filter ? index::RegionFilter::make(shop.filter_memory, id, expected) : nullptr});
    }
    replacement.pieces.push_back(region);
  }
  return replacement;
}

Rewrite::Scope scope_of(const TableState& table, std::span<const Replacement> replacements) {
  Rewrite::Scope scope{.new_regions = true};
  for (const auto& [first, sources, pieces] : replacements) {
    for (std::size_t i = 0; i < sources.size(); ++i) scope.sources.push_back(first + i);
    for (const auto& piece : pieces) {
      scope.targets.push_back(piece);
      scope.filling.push_back(KeyRange::of_prefix(Family::local_index, piece->prefix));
    }
  }
  scope.indexes = indexes_held_by(table, scope.targets);
  return scope;
}

/// Gives the new regions their sizes as of the capture. Writers add what has changed since.
void share_out_bytes(const Storage& storage, const Rewrite& rewrite, const Replacement& replacement,
                     const Job& job) {
  const auto& [first, sources, pieces] = replacement;
  const std::uint64_t total = rewrite.captured_row_bytes(first, sources.size());
  const bool measured = pieces.size() > 1 && total <= quick_to_measure_bytes;

  Places places = rewrite.table().places_of(first, sources.size());
  RangeWalk row(storage, rewrite.view().read(false));
  std::vector<std::uint64_t> sizes(pieces.size(), 1);
  for (std::size_t piece = sizes.size(); piece-- > 0; places.end = places.begin) {
    places.begin = pieces[piece]->start;
    std::vector<KeyRange> ranges = rewrite.table().layout->rows_in(places);
    if (measured) {
      row.seek(std::move(ranges));
      sizes[piece] = measure_rows(row, job).bytes;
    } else {
      for (const KeyRange& range : ranges) sizes[piece] += storage.estimate_bytes(range);
    }
  }
  const std::uint64_t sum = std::reduce(sizes.begin(), sizes.end());
  for (std::size_t piece = 0; piece < sizes.size(); ++piece) {
    const double part = share(sizes[piece], sum) * static_cast<double>(total);
    pieces[piece]->load->bytes +=
        measured ? static_cast<std::int64_t>(sizes[piece]) : static_cast<std::int64_t>(part);
  }
}

/// Takes an entry's position among the targets, its whole key there, and its value.
using EntrySink = std::function<void(std::size_t, std::string_view, std::string_view)>;

/// Reads the old regions' entries, and gives each target's in the order of their keys.
class EntryMover {
 public:
  EntryMover(const Storage& storage, Rewrite& rewrite, EntrySink sink)
      : storage_(storage), rewrite_(rewrite), sink_(std::move(sink)) {}

  void move(std::span<const Replacement> replacements, const Job& job) {
    for (std::size_t i = 0; i < replacements.size(); ++i) {
      rewrite_.check();
      const Job part = job.part(share(i, replacements.size()), share(i + 1, replacements.size()));
      // Indexes ascend by id, so each region's keys do too.
      const auto& held = replacements[i].pieces.front()->indexes;
      for (std::size_t n = 0; n < held.size(); ++n) {
        move_index(replacements[i].sources, *rewrite_.table().find_index(held[n].id),
                   part.part(share(n, held.size()), share(n + 1, held.size())));
      }
    }
  }

 private:
  struct Source {
    engine::Iterator entry;
    std::size_t prefix_bytes = 0;

    [[nodiscard]] std::string_view key() const { return entry.key().substr(prefix_bytes); }
  };

  void move_index(RegionSpan regions, const Index& index, const Job& job) {
    std::optional<std::uint64_t> expected;
    std::uint64_t bytes = 0;
    const std::span<Source> sources = open(regions, index);
    for (std::uint64_t moved = 1; Source* const source = least_of(sources); ++moved) {
      const std::size_t target = rewrite_.target_of(*index.layout, source->key());
      const std::string& key = rewrite_.place(*index.layout, target, source->key());
      sink_(target, key, source->entry.value());
      bytes += key.size() + source->entry.value().size();
      source->entry.step();
      if (moved % Job::stride != 0) continue;
      rewrite_.check();
      if (!expected) expected = estimate_entries(regions, index);
      job.reach(share(moved, *expected));
    }
    index.activity->bytes_written += bytes;
  }

  std::span<Source> open(RegionSpan regions, const Index& index) {
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const KeyRange range = entries_in(*regions[i], index.id());
      if (i == sources_.size()) {
        sources_.push_back({{storage_, rewrite_.view().read(false), range}});
      } else {
        sources_[i].entry.seek(range);
      }
      sources_[i].prefix_bytes = range.begin.size();
    }
    return std::span(sources_).first(regions.size());
  }

  static Source* least_of(std::span<Source> sources) {
    Source* least = nullptr;
    for (Source& source : sources) {
      if (source.entry.valid() && (least == nullptr || source.key() < least->key()))
        least = &source;
    }
    return least;
  }

  [[nodiscard]] std::uint64_t estimate_entries(RegionSpan regions, const Index& index) const {
    std::uint64_t sum = 0;
    for (const auto& region : regions)
      sum += storage_.estimate_keys(entries_in(*region, index.id()));
    return sum;
  }

  const Storage& storage_;
  Rewrite& rewrite_;
  EntrySink sink_;
  std::vector<Source> sources_;
};

/// Returns the bytes written for each target.
std::vector<std::uint64_t> fill_targets(const Workshop& shop, Rewrite& rewrite,
                                        std::span<const Replacement> replacements, const Job& job) {
  const std::size_t targets = rewrite.scope().targets.size();
  if (targets > most_open_runs) {
    engine::Sorter sorter(shop.storage, shop.options.sort_bytes);
    EntryMover(shop.storage, rewrite, [&](std::size_t /*target*/, auto key, auto value) {
      sorter.add(key, value);
    }).move(replacements, job.part(0, 0.5));
    return rewrite.ingest(sorter, job.part(0.5, 1));
  }
  std::vector<engine::SortedRun> runs;
  runs.reserve(targets);
  while (runs.size() < targets) runs.emplace_back(shop.storage, Family::local_index);
  EntryMover(shop.storage, rewrite, [&](std::size_t target, auto key, auto value) {
    runs[target].add(key, value);
  }).move(replacements, job);
  return rewrite.ingest(runs);
}

void replace_regions(std::span<const Replacement> replacements, Regions& regions) {
  for (const auto& [first, sources, pieces] : replacements | std::views::reverse) {
    const auto begin = regions.begin() + static_cast<std::ptrdiff_t>(first);
    regions.insert(regions.erase(begin, begin + std::ssize(sources)), pieces.begin(), pieces.end());
  }
}

}  // namespace

std::vector<std::uint64_t> move_entries(const Workshop& shop, TableLocks& locks,
                                        std::span<const NewShape> shapes, const Job& job) {
  const std::shared_ptr<const TableState> table = shop.catalog.state_in_turn(locks);
  std::size_t regions = table->regions.size();
  for (const NewShape& shape : shapes) regions = regions + shape.places.size() + 1 - shape.count;
  std::vector<Replacement> replacements;
  replacements.reserve(shapes.size());
  for (const NewShape& shape : shapes) {
    replacements.push_back(replacement_for(shop, *table, shape, wants_filters(regions)));
  }

  Rewrite rewrite(shop, locks, scope_of(*table, replacements), job);
  rewrite.begin();
  for (const Replacement& replacement : replacements) {
    share_out_bytes(shop.storage, rewrite, replacement, job);
  }
  const std::vector<std::uint64_t> target_bytes = fill_targets(shop, rewrite, replacements, job);
  rewrite.finish([&](TableState& state) { replace_regions(replacements, state.regions); });

  std::vector<std::uint64_t> bytes;
  bytes.reserve(replacements.size());
  for (auto next = target_bytes.begin(); const Replacement& replacement : replacements) {
    const auto first = std::exchange(next, next + std::ssize(replacement.pieces));
    bytes.push_back(std::reduce(first, next));
  }
  return bytes;
}

}  // namespace regiondb::region
