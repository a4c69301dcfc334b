// RocksDB's check of an upper bound is an eighth of its time for a key. So where it can, this makes
// the check itself, on a cursor that has no bound and can therefore serve later scans too. Such a
// cursor could wade through any number of deleted keys past the end, so it gives up after a few,
// and a bounded one takes over.

#include "engine/storage/iterator.h"

#include "engine/storage/database.h"
#include "engine/storage/release.h"

namespace regiondb::engine {
namespace {

#define REGIONDB_ERASURES_HIDE_ERRORS (!REGIONDB_ROCKSDB_FROM(8, 7))

constexpr std::uint64_t most_hidden_keys = 64;
/// A new cursor finds its place by taking at most this many steps again.
constexpr std::size_t most_repeated_steps = 256;

}  // namespace

struct Iterator::State {
  State(const Database& database, Storage::Read read, bool reverse)
      : database(database),
        read(read),
        reverse(reverse),
        bounded(reverse || read.snapshot == nullptr) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    if (reusable && cursor->status().ok() && is_latest(reusable->sequence)) {
      database.spare_cursors->keep(*reusable, std::move(cursor));
    }
  }

  [[nodiscard]] bool is_latest(rocksdb::SequenceNumber sequence) const {
    return sequence == database.db->GetLatestSequenceNumber();
  }

  void open_cursor() {
    reusable.reset();
    rocksdb::ColumnFamilyHandle* const family = database.handle(range.family);
    rocksdb::ReadOptions options;
    options.fill_cache = read.fill_cache;
#if REGIONDB_ERASURES_HIDE_ERRORS
    options.ignore_range_deletions = !heeds_erasures;
#endif
    options.max_skippable_internal_keys = bounded ? 0 : most_hidden_keys;
    if (bounded) options.iterate_upper_bound = &upper;
    if (reverse) options.iterate_lower_bound = &lower;

    if (!bounded && read.fill_cache && is_latest(read.snapshot->GetSequenceNumber())) {
      const SpareCursors::Source source{family, read.snapshot->GetSequenceNumber(),
                                        database.spare_cursors->generation()};
      cursor = database.spare_cursors->take(source);
      // Without a snapshot it reads the latest state, which is ours unless a write has come.
      if (!cursor) cursor.reset(database.db->NewIterator(options, family));
      if (is_latest(source.sequence)) reusable = source;
      if (reusable) return;
    }
    options.snapshot = read.snapshot;
    cursor.reset(database.db->NewIterator(options, family));
  }

  void go_to_place() const {
    if (reverse) return cursor->SeekForPrev(upper);
    cursor->Seek(lower);
    for (std::size_t step = 0; step < steps && cursor->Valid(); ++step) cursor->Next();
  }

  void set_range(KeyRange keys) {
    range = std::move(keys);
    lower = range.begin;
    upper = end_of(range);
    steps = 0;
  }

  /// Leaves out of the range what comes before `key`.
  void forget_passed(std::string_view key) {
    set_range(reverse ? KeyRange{range.family, range.begin, std::string(key) + '\0'}
                      : KeyRange{range.family, std::string(key), range.end});
  }

  const Database& database;
  Storage::Read read;
  const bool reverse;
  bool bounded;
  bool heeds_erasures = false;
  KeyRange range;
  /// From the start of the range, while the cursor has no bound.
  std::size_t steps = 0;
  // RocksDB keeps pointers to these, and reads them anew at each seek.
  rocksdb::Slice lower;
  rocksdb::Slice upper;
  std::unique_ptr<rocksdb::Iterator> cursor;
  std::optional<SpareCursors::Source> reusable;
};

Iterator::Iterator(const Storage& storage, Storage::Read read, KeyRange range, bool reverse)
    : state_(std::make_unique<State>(*storage.database_, read, reverse)) {
  skip_perf_counters();
  seek(std::move(range));
}

Iterator Iterator::across_erasures(const Storage& storage, Storage::Read read, KeyRange range,
                                   const std::function<void()>& check) {
  Iterator keys(storage, read, range);
  if constexpr (!REGIONDB_ERASURES_HIDE_ERRORS) return keys;
  for (; keys.valid(); keys.step()) check();
  keys.state_->heeds_erasures = keys.state_->bounded = true;
  keys.state_->open_cursor();
  keys.seek(std::move(range));
  return keys;
}

bool Iterator::finds_erased_keys() { return REGIONDB_ERASURES_HIDE_ERRORS; }

Iterator::Iterator(Iterator&& other) noexcept = default;
Iterator& Iterator::operator=(Iterator&& other) noexcept = default;
Iterator::~Iterator() = default;

void Iterator::seek(KeyRange range) {
  state_->set_range(std::move(range));
  if (!state_->cursor) state_->open_cursor();
  state_->go_to_place();
  arrive();
}

void Iterator::step() {
  State& state = *state_;
  if (state.reverse) {
    state.cursor->Prev();
  } else {
    if (state.steps == most_repeated_steps) state.forget_passed(key_);
    if (!state.bounded) ++state.steps;
    state.cursor->Next();
  }
  arrive();
}

void Iterator::stop_filling_cache() {
  if (valid_) state_->forget_passed(key_);
  state_->read.fill_cache = false;
  state_->open_cursor();
  if (valid_) seek(state_->range);
}

std::string_view Iterator::value() const { return state_->cursor->value().ToStringView(); }

void Iterator::arrive() {
  const State& state = *state_;
  valid_ = state.cursor->Valid();
  if (!valid_) return halt();
  key_ = state.cursor->key().ToStringView();
  valid_ = state.bounded || key_ < state.upper.ToStringView();
}

void Iterator::halt() {
  State& state = *state_;
  const rocksdb::Status status = state.cursor->status();
  // Either may have been met past the end of the range.
  if (state.bounded || !(status.IsIncomplete() || status.IsCorruption())) return check(status);
  state.bounded = true;
  state.open_cursor();
  state.go_to_place();
  state.steps = 0;
  arrive();
}

}  // namespace regiondb::engine
