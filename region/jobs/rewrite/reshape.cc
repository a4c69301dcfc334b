#include "region/jobs/rewrite/reshape.h"

#include <algorithm>
#include <numeric>

#include "region/jobs/rewrite/move_entries.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rewrite/survey.h"
#include "regiondb/limits.h"

namespace regiondb::region {
namespace {

/// Each region that a rewrite makes has a file open, with its buffers.
constexpr std::size_t most_pieces = 32;

void check_region_count(const TableLocks& table, std::size_t count) {
  if (count <= limits::regions) return;
  engine::fail(ErrorCode::limit_exceeded, "table {} cannot have {} regions; the limit is {}",
               table.name, count, limits::regions);
}

/// How many pieces each region becomes: every new one goes where the pieces are largest.
std::vector<std::uint64_t> share_out_pieces(const TableLocks& table,
                                            std::span<const Survey> surveys, std::size_t count) {
  std::vector<std::uint64_t> pieces(surveys.size(), 1);
  const auto piece_bytes = [&](std::size_t region) -> std::uint64_t {
    const RowsSize size = surveys[region].size();
    return pieces[region] < size.rows ? size.bytes / pieces[region] : 0;
  };
  for (std::size_t total = surveys.size(); total < count; ++total) {
    std::size_t largest = 0;
    for (std::size_t region = 1; region < surveys.size(); ++region) {
      if (piece_bytes(region) > piece_bytes(largest)) largest = region;
    }
    if (piece_bytes(largest) == 0) {
      engine::fail(ErrorCode::invalid_argument,
                   "table {} has rows enough for {} regions, not {}; split it at chosen points",
                   table.name, total, count);
    }
    ++pieces[largest];
  }
  return pieces;
}

/// For each region, the places to split it at.
std::vector<std::vector<std::string>> even_points(const Workshop& shop, TableLocks& table,
                                                  std::size_t regions, std::size_t count,
                                                  const Job& job) {
  std::vector<Survey> surveys;
  surveys.reserve(regions);
  for (std::size_t region = 0; region < regions; ++region)
    surveys.emplace_back(shop.storage, shop.catalog, table, region, job);
  const std::vector<std::uint64_t> pieces = share_out_pieces(table, surveys, count);
  std::vector<std::vector<std::string>> points;
  for (std::size_t region = 0; region < regions; ++region) {
    if (pieces[region] > 1) points.push_back(surveys[region].points(pieces[region], job));
  }
  return points;
}

}  // namespace

Reshaper::Reshaper(const Workshop& shop, TableLocks& locks, const Job& job)
    : shop_(shop), locks_(locks) {
  turn_.emplace(locks.turns, job);
}

Reshaper::~Reshaper() {
  turn_.reset();
  for (const Event& event : events_) shop_.announce(event);
}

void Reshaper::split(std::span<const std::string> places, bool automatic, const Job& job) {
  if (places.empty()) return;
  if (places.size() < most_pieces) {
    const std::size_t position = region_of(shop_.catalog.state_of(locks_)->regions, places.front());
    replace(position, 1, places, automatic, job);
    return;
  }
  // Coarse pieces first, and then each of them.
  const std::size_t stride = places.size() / most_pieces + 1;
  std::vector<std::string> coarse;
  for (std::size_t i = stride - 1; i < places.size(); i += stride) coarse.push_back(places[i]);
  split(coarse, automatic, job.part(0, 0.5));
  for (std::size_t i = 0; i < places.size(); i += stride) {
    split(places.subspan(i, std::min(stride - 1, places.size() - i)), automatic,
          job.part(0.5, 1).part(share(i, places.size()), share(i + stride, places.size())));
  }
}

void Reshaper::merge(std::size_t position, const Job& job) {
  replace(position - 1, 2, {}, false, job);
}

void Reshaper::replace(std::size_t first, std::size_t count, std::span<const std::string> places,
                       bool automatic, const Job& job) {
  const Clock::time_point start = Clock::now();
  const bool is_split = count == 1;
  Event event{is_split ? Event::Kind::split : Event::Kind::merge, locks_.name};
  {
    const std::shared_ptr<const TableState> table = shop_.catalog.state_of(locks_);
    for (const std::string& place :
         is_split ? places : std::span(&table->regions[first + 1]->start, 1)) {
      event.boundaries.push_back(table->layout->decode_point(place));
    }
  }

  const Result<void> outcome = engine::guarded([&] {
    for (;;) {
      try {
        event.bytes_written = move_entries(shop_, locks_, {first, count, places, automatic}, job);
        break;
      } catch (const IndexGone&) {
        continue;  // Without that index.
      }
    }
    ++(is_split ? shop_.meters.splits : shop_.meters.merges);
    shop_.alterer.make_durable();
  });
  event.duration = Clock::now() - start;
  if (!outcome.ok()) event.error = outcome.error();
  events_.push_back(std::move(event));
  outcome.value();
}

void split_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job) {
  Reshaper reshaper(shop, table, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  const std::string place = state->layout->encode_point(point);
  if (state->regions[region_of(state->regions, place)]->start == place) {
    engine::fail(ErrorCode::already_exists, "a region of table {} already starts at {}", table.name,
                 engine::describe(point));
  }
  check_region_count(table, state->regions.size() + 1);
  reshaper.split({&place, 1}, /*automatic=*/false, job);
}

void split_into(const Workshop& shop, TableLocks& table, std::size_t count, const Job& job) {
  check_region_count(table, count);
  Reshaper reshaper(shop, table, job);
  const std::size_t regions = shop.catalog.state_of(table)->regions.size();
  if (count < regions) {
    engine::fail(ErrorCode::invalid_argument,
                 "table {} has {} regions, so it cannot be split into {}", table.name, regions,
                 count);
  }
  if (count == regions) return;
  const std::vector<std::vector<std::string>> points =
      even_points(shop, table, regions, count, job);
  for (std::size_t i = 0; i < points.size(); ++i) {
    reshaper.split(points[i], /*automatic=*/false,
                   job.part(share(i, points.size()), share(i + 1, points.size())));
  }
}

void merge_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job) {
  Reshaper reshaper(shop, table, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  const std::string place = state->layout->encode_point(point);
  const std::size_t position = region_of(state->regions, place);
  if (position == 0 || state->regions[position]->start != place) {
    engine::fail(ErrorCode::not_found, "table {} has no region boundary at {}", table.name,
                 engine::describe(point));
  }
  reshaper.merge(position, job);
}

}  // namespace regiondb::region
