#include "engine/storage/handover.h"

#include <utility>

namespace regiondb::engine {
namespace {

/// A writer may have to wait behind one batch.
constexpr std::size_t handover_batch_bytes = std::size_t{32} << 10;

}  // namespace

Handover::Handover(Storage& storage, std::function<void()> check,
                   std::function<void(Storage::Batch&)> write)
    : storage_(storage), check_(std::move(check)), write_(std::move(write)), batch_(storage) {
  batch_.count_as_ingestion();
}

std::uint64_t Handover::add(SortedRun run) {
  return run.has_files() ? run.ingest_files(check_) : add_records(run);
}

void Handover::finish() { write_batch(); }

std::uint64_t Handover::add_records(SortedRun& run) {
  std::uint64_t bytes = 0;
  run.replay([&](std::string_view key, std::string_view value) {
    if (room_bytes_ <= 0) {
      storage_.wait_for_room(run.family(), check_);
      room_bytes_ = static_cast<std::int64_t>(storage_.short_run_bytes());
    }
    const std::size_t before = batch_.bytes();
    batch_.put(run.family(), key, value);
    bytes += batch_.bytes() - before;
    room_bytes_ -= static_cast<std::int64_t>(batch_.bytes() - before);
    if (batch_.bytes() >= handover_batch_bytes) write_batch();
  });
  return bytes;
}

void Handover::write_batch() {
  if (!batch_.empty()) write_ ? write_(batch_) : storage_.write(batch_, /*sync=*/false);
  batch_.clear();
}

}  // namespace regiondb::engine
