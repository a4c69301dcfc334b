#include "engine/storage/rocksdb/direct/direct_rows.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/failure.h"

namespace regiondb::engine {
namespace {

/// A renewal may flush, so it follows no fewer.
constexpr std::uint64_t fewest_fetches = 1 << 13;
/// To hash these takes a few times as long as one fetch, on a thread that no reader waits for.
constexpr std::uint64_t hashed_bytes_per_fetch = 16 << 10;

}  // namespace

DirectRows::Writing::Writing(DirectRows& rows, std::span<const KeyEdit> keys,
                             std::span<const KeyRange> ranges) {
  const bool spans_rows = std::ranges::count(ranges, Family::rows, &KeyRange::family) > 0;
  if (!spans_rows && std::ranges::find(keys, Family::rows, &KeyEdit::family) == keys.end()) return;
  {
    const Lock lock(rows.mutex_);
    period_ = rows.period_;
    ++period_->writes_under_way;
  }
  if (spans_rows) period_->keys.add_all();
  if (period_->keys.has_all()) return;
  for (const KeyEdit& edit : keys) {
    if (edit.family == Family::rows) period_->keys.add(hash_bytes(edit.key));
  }
}

DirectRows::Writing::~Writing() {
  if (period_) --period_->writes_under_way;
}

DirectRows::DirectRows(HashedFile::Means means, DirectLimits limits)
    : means_(std::move(means)), limits_(limits) {}

std::optional<bool> DirectRows::find(std::string_view key, Sequence at, std::string& value) const
    try {
  if (!has_state_) return std::nullopt;
  const std::shared_ptr<const State> state = [&] {
    const Lock lock(mutex_);
    return state_;
  }();
  if (!state || at < state->since) return std::nullopt;
  const std::uint64_t hash = hash_bytes(key);
  for (const auto& period : state->periods) {
    if (period->keys.may_have(hash)) return std::nullopt;
  }
  return state->files->find(key, hash, value);
} catch (const Exception&) {
  return std::nullopt;
}

void DirectRows::renew(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* rows,
                       const std::function<void()>& flush) {
  if (limits_.files == 0 || fetches_ < fewest_fetches) return;
  bool needs_period = false;
  {
    const Lock lock(mutex_);
    needs_period = !flushed_at_ || period_->keys.is_crowded();
    if (state_ && !needs_period) return;
  }
  std::shared_ptr<FileSet> files = list_files(db, rows);
  const auto are_few = [&] { return files->size() <= limits_.files; };
  const auto fit = [&] {
    return are_few() && files->read_properties(db, rows) <= limits_.table_bytes;
  };
  if (are_few() && fetches_ * hashed_bytes_per_fetch < files->bytes_besides(known())) return;
  fetches_ = 0;
  if (needs_period && fit()) {
    begin_period(db, flush);
    files = list_files(db, rows);
  }
  if (!flushed_at_ || !fit()) {
    for (const auto& [name, file] : known()) forget(name);
    return;
  }
  HashedFiles hashed = files->hash(means_, known());
  {
    const Lock lock(mutex_);
    known_.swap(hashed);
    publish(std::make_shared<State>(State{*flushed_at_, files, {period_}}));
  }
  // Some may have been deleted before they were known.
  list_files(db, rows);
}

void DirectRows::begin_period(rocksdb::DB& db, const std::function<void()>& flush) {
  flushed_at_.reset();
  const auto next = std::make_shared<Period>(limits_.filter_bytes);
  std::shared_ptr<const Period> last;
  {
    const Lock lock(mutex_);
    if (state_) {
      auto longer = std::make_shared<State>(*state_);
      longer->periods.push_back(next);
      publish(std::move(longer));
    }
    last = std::exchange(period_, next);
  }
  while (last->writes_under_way > 0) {
    if (means_.stopped) return;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  const Sequence since = db.GetLatestSequenceNumber();
  flush();
  flushed_at_ = since;
}

std::shared_ptr<FileSet> DirectRows::list_files(rocksdb::DB& db,
                                                rocksdb::ColumnFamilyHandle* rows) {
  auto files = std::make_shared<FileSet>(db, rows);
  for (const auto& [name, file] : known()) {
    if (!files->has(name)) forget(name);
  }
  return files;
}

HashedFiles DirectRows::known() const {
  const Lock lock(mutex_);
  return known_;
}

// Its bytes would still be right, but would keep their room on the disk.
void DirectRows::OnTableFileDeleted(const rocksdb::TableFileDeletionInfo& file) {
  std::ignore = guarded([&] { forget(std::filesystem::path(file.file_path).filename()); });
}

void DirectRows::forget(const std::string& name) {
  // To close a deleted file takes long, so this outlasts the lock.
  HashedFiles::node_type file;
  const Lock lock(mutex_);
  file = known_.extract(name);
  if (file) publish(nullptr);
}

void DirectRows::publish(std::shared_ptr<const State> state) {
  state_ = std::move(state);
  has_state_ = state_ != nullptr;
}

}  // namespace regiondb::engine
