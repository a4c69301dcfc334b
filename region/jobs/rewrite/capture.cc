#include "region/jobs/rewrite/capture.h"

#include <algorithm>
#include <utility>

#include "engine/codec/bytes.h"

namespace regiondb::region {

Capture::Capture(engine::Scratch& scratch, std::size_t memory_bytes, std::vector<Places> places,
                 std::vector<std::uint64_t> index_ids, Regions new_regions)
    : scratch_(scratch),
      memory_bytes_(memory_bytes),
      places_(std::move(places)),
      index_ids_(std::move(index_ids)),
      new_regions_(std::move(new_regions)),
      spool_(new_spool()) {}

std::unique_ptr<engine::Spool> Capture::new_spool() const {
  // One fills while another is replayed.
  return std::make_unique<engine::Spool>(scratch_, memory_bytes_ / 2);
}

bool Capture::covers(std::string_view place) const {
  const auto range = std::ranges::partition_point(
      places_, [&](const Places& places) { return places.ends_by(place); });
  return range != places_.end() && range->begin <= place;
}

bool Capture::follows(std::uint64_t index_id) const {
  return std::ranges::find(index_ids_, index_id) != index_ids_.end();
}

void Capture::record(const EntryChange& change) noexcept {
  const engine::Lock lock(mutex_);
  if (!health_.ok()) return;
  engine::Spool& spool = *spool_;
  health_ = engine::guarded([&] {
    std::string rest;
    engine::put_number(rest, change.index_id);
    if (change.value) engine::put_string(rest, *change.value);
    spool.add(change.key, rest);
  });
}

std::optional<EntryChange> Capture::Backlog::next() {
  std::optional<engine::Record> record = spool_->next();
  if (!record) return std::nullopt;
  EntryChange change{engine::take_number(record->value), std::string(record->key)};
  if (!record->value.empty()) change.value = engine::take_string(record->value);
  return change;
}

void Capture::resize(std::string_view place, std::int64_t by_bytes) const noexcept {
  if (!new_regions_.empty()) new_regions_[region_of(new_regions_, place)]->load->bytes += by_bytes;
}

std::uint64_t Capture::backlog_bytes() const {
  const engine::Lock lock(mutex_);
  return spool_->bytes();
}

Capture::Backlog Capture::take() {
  const engine::Lock lock(mutex_);
  health_.value();
  return Backlog(std::exchange(spool_, new_spool()));
}

}  // namespace regiondb::region
