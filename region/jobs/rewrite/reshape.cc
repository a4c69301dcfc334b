#include "region/jobs/rewrite/reshape.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>

#include "region/jobs/rewrite/group.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rewrite/survey.h"
#include "regiondb/limits.h"

namespace regiondb::region {
namespace {

void check_region_count(const TableLocks& table, std::size_t count) {
  if (count <= limits::regions) return;
  engine::fail(ErrorCode::limit_exceeded, "table {} cannot have {} regions; the limit is {}",
               table.name(), count, limits::regions);
}

/// How many pieces each region becomes: every new one goes where the pieces are largest.
std::vector<std::uint64_t> share_out_pieces(const TableLocks& table, const Survey& survey,
                                            std::size_t regions, std::size_t count) {
  std::vector<std::uint64_t> pieces(regions, 1);
  const auto piece_bytes = [&](std::size_t region) -> std::uint64_t {
    const RowsSize size = survey.size(region);
    return pieces[region] < size.rows ? size.bytes / pieces[region] : 0;
  };
  // Of equal ones, the first.
  const auto comes_later = [&](std::size_t a, std::size_t b) {
    return std::pair(piece_bytes(a), b) < std::pair(piece_bytes(b), a);
  };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(comes_later)> by_size(
      comes_later);
  for (std::size_t region = 0; region < regions; ++region) by_size.push(region);
  for (std::size_t total = regions; total < count; ++total) {
    const std::size_t largest = by_size.top();
    if (piece_bytes(largest) == 0) {
      engine::fail(ErrorCode::invalid_argument,
                   "table {} has rows enough for {} regions, not {}; split it at chosen points",
                   table.name(), total, count);
    }
    by_size.pop();
    ++pieces[largest];
    by_size.push(largest);
  }
  return pieces;
}

std::vector<NewShape> even_splits(const Workshop& shop, TableLocks& table, std::size_t regions,
                                  std::size_t count, const Job& job) {
  std::vector<std::size_t> all(regions);
  std::iota(all.begin(), all.end(), 0);
  Survey survey(shop.storage, shop.catalog, table, all, job);
  const std::vector<std::uint64_t> pieces = share_out_pieces(table, survey, regions, count);
  std::vector<NewShape> splits;
  for (const std::size_t region : all) {
    if (pieces[region] > 1)
      splits.push_back({region, 1, survey.points(region, pieces[region], job)});
  }
  return splits;
}

Event event_of(const TableState& table, const NewShape& shape) {
  const bool is_split = shape.count == 1;
  Event event{is_split ? Event::Kind::split : Event::Kind::merge, table.name()};
  for (const std::string& place :
       is_split ? std::span(shape.places) : std::span(&table.regions[shape.first + 1]->start, 1)) {
    event.boundaries.push_back(table.layout->decode_point(place));
  }
  return event;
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

void Reshaper::replace(std::span<const NewShape> shapes, const Job& job) {
  if (shapes.empty()) return;
  const Clock::time_point start = Clock::now();
  std::vector<Event> events;
  for (const auto table = shop_.catalog.state_in_turn(locks_); const NewShape& shape : shapes) {
    events.push_back(event_of(*table, shape));
  }

  std::vector<std::uint64_t> bytes(shapes.size());
  const Result<void> outcome = engine::guarded([&] {
    for (;;) {
      try {
        bytes = move_entries(shop_, locks_, shapes, job);
        break;
      } catch (const IndexGone&) {
        continue;  // Without that index.
      }
    }
    for (const NewShape& shape : shapes) {
      ++(shape.count == 1 ? shop_.meters.splits : shop_.meters.merges);
    }
    shop_.alterer.make_durable();
  });
  for (std::size_t i = 0; i < events.size(); ++i) {
    events[i].duration = Clock::now() - start;
    events[i].bytes_written = bytes[i];
    if (!outcome.ok()) events[i].error = outcome.error();
    events_.push_back(std::move(events[i]));
  }
  outcome.value();
}

void split_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job) {
  Reshaper reshaper(shop, table, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  const std::string place = state->layout->encode_point(point);
  const std::size_t position = region_of(state->regions, place);
  if (state->regions[position]->start == place) {
    engine::fail(ErrorCode::already_exists, "a region of table {} already starts at {}",
                 table.name(), engine::describe(point));
  }
  check_region_count(table, state->regions.size() + 1);
  reshaper.replace(std::array{NewShape{position, 1, {place}}}, job);
}

void split_into(const Workshop& shop, TableLocks& table, std::size_t count, const Job& job) {
  check_region_count(table, count);
  Reshaper reshaper(shop, table, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  const std::size_t regions = state->regions.size();
  if (count < regions) {
    engine::fail(ErrorCode::invalid_argument,
                 "table {} has {} regions, so it cannot be split into {}", table.name(), regions,
                 count);
  }
  if (count == regions) return;
  std::vector<NewShape> splits = even_splits(shop, table, regions, count, job);
  std::vector<std::size_t> positions(splits.size());
  std::ranges::transform(splits, positions.begin(), &NewShape::first);
  for (std::size_t done = 0; done < splits.size();) {
    const auto group =
        std::span(splits).subspan(done, group_size(*state, std::span(positions).subspan(done)));
    const std::size_t added = shop.catalog.state_of(table)->regions.size() - regions;
    for (NewShape& split : group) split.first += added;
    reshaper.replace(
        group, job.part(share(done, splits.size()), share(done + group.size(), splits.size())));
    done += group.size();
  }
}

void merge_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job) {
  Reshaper reshaper(shop, table, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  const std::string place = state->layout->encode_point(point);
  const std::size_t position = region_of(state->regions, place);
  if (position == 0 || state->regions[position]->start != place) {
    engine::fail(ErrorCode::not_found, "table {} has no region boundary at {}", table.name(),
                 engine::describe(point));
  }
  reshaper.replace(std::array{NewShape{position - 1, 2}}, job);
}

}  // namespace regiondb::region
