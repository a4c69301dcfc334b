#include "region/write/conflict_log.h"

#include <optional>
#include <utility>

#include "engine/codec/bytes.h"
#include "region/write/row_images.h"

namespace regiondb::region {
namespace {

void put_written_key(std::string& record, std::uint64_t source, std::string_view key) {
  engine::put_number(record, source);
  engine::put_string(record, key);
}

/// Entries that stay as they are count too: whoever read one may have read its row.
void put_written_row(std::string& record, const RowEdit& row, RowImages& images) {
  put_written_key(record, row.table->layout->id(), row.primary_key());
  if (dynamic_part(row.before) != dynamic_part(row.after)) {
    put_written_key(record, row.table->layout->id(), key_of_dynamic_part(row.primary_key()));
  }
  if (row.table->indexes.empty()) return;
  images.load(row);
  if (images.was_damaged()) return put_written_key(record, row.table->layout->id(), "");
  for (const Index& index : row.table->indexes) {
    if (!index.complete || index.layout->is_for_expiry()) continue;
    for (const auto* entries :
         {&images.old_entries(*index.layout), &images.new_entries(*index.layout)}) {
      for (const index::Entry& entry : entries->all())
        put_written_key(record, index.id(), entry.key);
    }
  }
}

std::uint64_t held_bytes(const std::string& record) {
  return sizeof(std::string) + record.capacity();
}

}  // namespace

ConflictLog::Watch::Watch(ConflictLog& log) : log_(log) {
  const engine::Lock lock(log.mutex_);
  first_ = log.oldest_ + log.commits_.size();
  log.starts_.insert(first_);
  ++log.watches_;
}

ConflictLog::Watch::~Watch() {
  const engine::Lock lock(log_.mutex_);
  if (first_ < log_.oldest_) return;
  log_.starts_.erase(log_.starts_.find(first_));
  --log_.watches_;
  log_.trim();
}

bool ConflictLog::Watch::replay(
    const std::function<void(std::uint64_t, std::string_view)>& visit) const {
  std::optional<std::uint64_t> end;
  std::string record;
  for (std::uint64_t next = first_;; ++next) {
    {
      // Writers to other tables need the lock too, so it is held for one commit at a time.
      const engine::Lock lock(log_.mutex_);
      if (!end) end = log_.oldest_ + log_.commits_.size();
      if (next == end) return true;
      if (next < log_.oldest_) return false;
      record = log_.commits_[next - log_.oldest_];
    }
    for (std::string_view rest = record; !rest.empty();) {
      const std::uint64_t source = engine::take_number(rest);
      visit(source, engine::take_string(rest));
    }
  }
}

void ConflictLog::add_rows(std::span<const RowEdit> rows) noexcept {
  // A transaction that saw a swept row knows its deadline.
  if (rows.front().kind == WriteKind::sweep || rows.front().kind == WriteKind::trim) return;
  add([&] {
    std::string record;
    RowImages images;
    for (const RowEdit& row : rows) {
      if (row.changes_anything() && record.size() <= most_bytes_)
        put_written_row(record, row, images);
    }
    record.shrink_to_fit();
    return record;
  });
}

void ConflictLog::add_table(std::uint64_t table_id) noexcept {
  add([&] {
    std::string record;
    put_written_key(record, table_id, "");
    return record;
  });
}

void ConflictLog::add(const std::function<std::string()>& describe) noexcept {
  // Not a plain load, which could be ordered before the write that it follows.
  if (watches_.fetch_add(0) == 0) return;
  const Result<void> added = engine::guarded([&] {
    std::string record = describe();
    const engine::Lock lock(mutex_);
    bytes_ += held_bytes(commits_.emplace_back(std::move(record)));
    trim();
  });
  if (added.ok()) return;
  // The write stands, so no watch can be trusted.
  const engine::Lock lock(mutex_);
  oldest_ += commits_.size() + 1;
  commits_.clear();
  bytes_ = 0;
  trim();
}

void ConflictLog::trim() {
  for (; !commits_.empty(); commits_.pop_front(), ++oldest_) {
    if (bytes_ <= most_bytes_ && starts_.contains(oldest_)) break;
    bytes_ -= held_bytes(commits_.front());
  }
  for (; !starts_.empty() && *starts_.begin() < oldest_; --watches_) starts_.erase(starts_.begin());
}

}  // namespace regiondb::region
