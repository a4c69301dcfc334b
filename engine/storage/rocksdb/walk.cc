#include "engine/storage/rocksdb/walk.h"

#include <utility>

#include "engine/storage/rocksdb/release.h"

namespace regiondb::engine {
namespace {

constexpr std::uint64_t most_hidden_keys = 32;

}  // namespace

void pass_key(KeyRange& range, std::string_view key, bool reverse) {
  if (reverse) {
    range.end = key;
  } else {
    range.begin.assign(key) += '\0';
  }
}

void pass_range(KeyRange& range, const KnownRange& known, bool reverse) {
  if (reverse) {
    range.end = known.begin;
  } else {
    range.begin = known.end;
  }
}

bool starts_in(const KeyRange& range, const KnownRange& known, bool reverse) {
  return reverse ? range.end <= known.end : known.begin <= range.begin;
}

Walk::Walk(const Database& database, Storage::Read read, Sequence sequence, bool reverse)
    : database_(database), read_(read), sequence_(sequence), reverse_(reverse) {}

Walk::~Walk() {
  if (reusable_ && hasty_->status().ok() && is_latest()) {
    database_.spare_cursors->keep(*reusable_, std::move(hasty_));
  }
}

void Walk::seek(KeyRange range, Effort effort) {
  range_ = std::move(range);
  effort_ = effort;
  gaps_ = read_.fill_cache ? database_.caches->gaps(range_.family) : nullptr;
  if (read_.fill_cache) database_.overlap.note_reads(range_.family, 1);
  land();
}

void Walk::step() {
  rocksdb::Iterator& cursor = *current_;
  const bool is_hasty = &cursor == hasty_.get();
  if (!is_hasty && gaps_ != nullptr && crossings_left_ > 0 && effort_ == Effort::whole) {
    pass_key(range_, key_, reverse_);
    return land();
  }
  if (is_hasty) passed_ = key_;
  reverse_ ? cursor.Prev() : cursor.Next();
  if (arrive(cursor) || !gave_up_) return;
  pass_key(range_, passed_, reverse_);
  land();
}

bool Walk::is_latest() const { return sequence_ == database_.db->GetLatestSequenceNumber(); }

rocksdb::ReadOptions Walk::read_options() const {
  rocksdb::ReadOptions options;
  options.fill_cache = read_.fill_cache;
  options.snapshot = snapshot_of(read_);
  options.ignore_range_deletions = erasures_hide_errors && effort_ != Effort::heeding_erasures;
  return options;
}

void Walk::open_hasty_cursor() {
  rocksdb::ColumnFamilyHandle* const family = database_.handle(range_.family);
  rocksdb::ReadOptions options = read_options();
  options.max_skippable_internal_keys = most_hidden_keys;
  if (reverse_) {
    options.iterate_lower_bound = &lower_;
    options.iterate_upper_bound = &upper_;
  } else if (read_.fill_cache && is_latest()) {
    const SpareCursors::Source source{family, sequence_, database_.spare_cursors->generation()};
    hasty_ = database_.spare_cursors->take(source);
    // Without a snapshot it reads the latest state, which is ours unless a write has come.
    options.snapshot = nullptr;
    if (!hasty_) hasty_.reset(database_.db->NewIterator(options, family));
    if (is_latest()) reusable_ = source;
    if (reusable_) return;
    options.snapshot = snapshot_of(read_);
  }
  hasty_.reset(database_.db->NewIterator(options, family));
}

void Walk::land() {
  current_ = nullptr;
  gave_up_ = false;
  // Two cursors without a snapshot may see two states, which only a gap to jump is worth.
  const bool is_patient =
      effort_ == Effort::heeding_erasures || (read_.snapshot == nullptr && gaps_ == nullptr);
  RangeCache::Known next_gap;
  KeyRange crossed;
  if (gaps_ != nullptr && gaps_->bytes() > 0 && !is_patient) {
    crossed = range_;
    next_gap = jump_gaps();
  }
  if (range_.begin >= range_.end || (!is_patient && land_hastily())) return;
  if (effort_ == Effort::while_easy) return;

  gave_up_ = false;
  if (is_patient || gaps_ == nullptr || --crossings_left_ <= 0) {
    land_patiently(nullptr);
    return;
  }
  if (crossed.end.empty()) crossed = range_;
  while (range_.begin < range_.end && !land_patiently(next_gap.get()) && next_gap) {
    pass_range(range_, *next_gap, reverse_);
    next_gap = jump_gaps();
  }
  if (valid() && reverse_) crossed.begin.assign(key_) += '\0';
  if (valid() && !reverse_) crossed.end = key_;
  database_.caches->add_gap(std::move(crossed), reverse_, sequence_);
}

/// Returns the next gap that is still ahead, if there is one.
RangeCache::Known Walk::jump_gaps() {
  while (range_.begin < range_.end) {
    RangeCache::Known gap = gaps_->find(range_, reverse_);
    if (!gap || gap->since > sequence_) break;
    if (!starts_in(range_, *gap, reverse_)) return gap;
    pass_range(range_, *gap, reverse_);
  }
  return nullptr;
}

/// False if it gave up.
bool Walk::land_hastily() {
  if (!hasty_) open_hasty_cursor();
  place(*hasty_, range_.begin, range_.end);
  return arrive(*hasty_) || !gave_up_;
}

/// False if there is no key before the gap.
bool Walk::land_patiently(const KnownRange* next_gap) {
  if (!patient_) {
    rocksdb::ReadOptions options = read_options();
    options.iterate_upper_bound = &upper_;
    if (reverse_) options.iterate_lower_bound = &lower_;
    patient_.reset(database_.db->NewIterator(options, database_.handle(range_.family)));
  }
  place(*patient_, next_gap != nullptr && reverse_ ? next_gap->end : range_.begin,
        next_gap != nullptr && !reverse_ ? next_gap->begin : range_.end);
  return arrive(*patient_);
}

void Walk::place(rocksdb::Iterator& cursor, std::string_view begin, std::string_view end) {
  lower_ = begin;
  upper_ = end;
  reverse_ ? cursor.SeekForPrev(upper_) : cursor.Seek(lower_);
}

/// Whether the cursor stands on a key of the range.
bool Walk::arrive(rocksdb::Iterator& cursor) {
  current_ = nullptr;
  if (cursor.Valid()) {
    key_ = cursor.key().ToStringView();
    if (key_ < range_.end) current_ = &cursor;
    return valid();
  }
  const rocksdb::Status status = cursor.status();
  // Either may have been met past the end of the range.
  gave_up_ = &cursor == hasty_.get() && (status.IsIncomplete() || status.IsCorruption());
  if (!gave_up_) check(status);
  return false;
}

}  // namespace regiondb::engine
