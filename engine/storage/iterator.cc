#include "engine/storage/iterator.h"

#include "engine/storage/database.h"

namespace regiondb::engine {

struct Iterator::State {
  const Database& database;
  bool reverse;
  KeyRange range{};
  // RocksDB keeps pointers to these, and reads them anew at each seek.
  rocksdb::Slice lower{};
  rocksdb::Slice upper{};
  rocksdb::ReadOptions options{};
  std::unique_ptr<rocksdb::Iterator> cursor{};
};

Iterator::Iterator(const Storage& storage, Storage::Read read, KeyRange range, bool reverse)
    : state_(std::make_unique<State>(State{*storage.database_, reverse})) {
  skip_perf_counters();
  state_->options.snapshot = read.snapshot;
  state_->options.fill_cache = read.fill_cache;
  state_->options.ignore_range_deletions = true;
  state_->options.iterate_upper_bound = &state_->upper;
  if (reverse) state_->options.iterate_lower_bound = &state_->lower;
  seek(std::move(range));
}

Iterator Iterator::across_erasures(const Storage& storage, Storage::Read read, KeyRange range,
                                   const std::function<void()>& check) {
  Iterator keys(storage, read, range);
  for (; keys.valid(); keys.step()) check();
  keys.state_->options.ignore_range_deletions = false;
  keys.state_->cursor.reset();
  keys.seek(std::move(range));
  return keys;
}

Iterator::Iterator(Iterator&& other) noexcept = default;
Iterator& Iterator::operator=(Iterator&& other) noexcept = default;
Iterator::~Iterator() = default;

void Iterator::seek(KeyRange range) {
  State& state = *state_;
  state.range = std::move(range);
  state.lower = state.range.begin;
  state.upper = end_of(state.range);
  if (!state.cursor) {
    state.cursor.reset(
        state.database.db->NewIterator(state.options, state.database.handle(state.range.family)));
  }
  if (state.reverse) {
    state.cursor->SeekForPrev(state.upper);
  } else {
    state.cursor->Seek(state.lower);
  }
  arrive();
}

void Iterator::step() {
  if (state_->reverse) {
    state_->cursor->Prev();
  } else {
    state_->cursor->Next();
  }
  arrive();
}

void Iterator::stop_filling_cache() {
  KeyRange rest = state_->range;
  if (valid_ && state_->reverse) rest.end = std::string(key_) + '\0';
  if (valid_ && !state_->reverse) rest.begin = key_;
  state_->options.fill_cache = false;
  state_->cursor.reset();
  if (valid_) seek(std::move(rest));
}

std::string_view Iterator::value() const { return state_->cursor->value().ToStringView(); }

void Iterator::arrive() {
  valid_ = state_->cursor->Valid();
  if (valid_) {
    key_ = state_->cursor->key().ToStringView();
  } else {
    check(state_->cursor->status());
  }
}

}  // namespace regiondb::engine
