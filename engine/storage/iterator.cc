// An iterator takes its keys from cached runs as far as there are any, and from RocksDB after that.

#include "engine/storage/iterator.h"

#include <utility>

#include "engine/failure.h"
#include "engine/storage/release.h"
#include "engine/storage/walk.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t most_run_keys = 128;

}  // namespace

struct Iterator::State {
  State(const Database& database, Storage::Read read, bool reverse)
      : database(database),
        read(read),
        sequence(read.snapshot != nullptr ? read.snapshot->GetSequenceNumber()
                                          : database.db->GetLatestSequenceNumber()),
        reverse(reverse) {}

  Walk& stored() { return walk ? *walk : walk.emplace(database, read, sequence, reverse); }

  /// Finds a run with keys at the start of `range`, which it narrows by those without. False if
  /// there is none.
  bool enter_run() {
    const RangeCache* const cache =
        read.fill_cache ? database.caches->entries(range.family) : nullptr;
    for (; cache != nullptr && range.begin < range.end; pass_range(range, *run, reverse)) {
      run = cached_run(*cache);
      if (!run) return false;
      const KeyRun& keys = run->keys;
      first = range.begin <= run->begin ? 0 : keys.rank(range.begin);
      end = range.end >= run->end ? keys.size() : keys.rank(range.end);
      if (first < end) {
        key = keys.shared();
        return true;
      }
    }
    run.reset();
    return false;
  }

  RangeCache::Known cached_run(const RangeCache& cache) {
    RangeCache::Known found = cache.find(range, reverse);
    if (found && starts_in(range, *found, reverse)) {
      if (found->since > sequence) return nullptr;
      database.caches->note_entry_hit();
      return found;
    }
    if (reverse || read.snapshot == nullptr || !database.caches->note_entry_miss()) return nullptr;
    KeyRange ahead{range.family, range.begin, end_of({}).ToString()};
    if (const RangeCache::Known next = cache.find(ahead, false)) ahead.end = next->begin;
    // It goes past the range, where a failure is not this scan's.
    Result<RangeCache::Known> fresh = guarded([&] { return read_run(ahead); });
    if (!fresh.ok()) walk.reset();
    return fresh.ok() ? std::move(fresh).value() : nullptr;
  }

  RangeCache::Known read_run(const KeyRange& ahead) {
    Walk& keys = stored();
    std::string packed;
    std::size_t count = 0;
    for (keys.seek(ahead, Walk::Effort::while_easy); keys.valid(); keys.step(), ++count) {
      const Record record{keys.key(), keys.value()};
      if (count == most_run_keys || packed.size() + record_bytes(record) > KeyRun::most_bytes)
        break;
      put_record(packed, record);
    }
    std::vector<Record> records(count);
    std::string_view rest = packed;
    for (Record& record : records) record = take_record(rest);

    KnownRange fresh{ahead.begin, ahead.end, sequence, KeyRun(records)};
    if (keys.valid()) fresh.end = keys.key();
    if (keys.gave_up()) fresh.end = count > 0 ? std::string(records.back().key) + '\0' : "";
    if (fresh.begin >= fresh.end) return nullptr;
    database.caches->add_entries(range.family, fresh);
    return std::make_shared<const KnownRange>(std::move(fresh));
  }

  const Database& database;
  Storage::Read read;
  const Sequence sequence;
  const bool reverse;
  Walk::Effort effort = Walk::Effort::whole;
  KeyRange range;
  std::optional<Walk> walk;

  /// Null while the keys come from `walk`.
  RangeCache::Known run;
  /// The positions in it that are left.
  std::size_t first = 0;
  std::size_t end = 0;
  std::string key;
  std::string_view value;
};

Iterator::Iterator(const Storage& storage, Storage::Read read, KeyRange range, bool reverse)
    : state_(std::make_unique<State>(*storage.database_, read, reverse)) {
  skip_perf_counters();
  seek(std::move(range));
}

Iterator Iterator::across_erasures(const Storage& storage, Storage::Read read, KeyRange range,
                                   const std::function<void()>& check) {
  read.fill_cache = false;
  Iterator keys(storage, read, range);
  if constexpr (!erasures_hide_errors) return keys;
  for (; keys.valid(); keys.step()) check();
  keys.state_->effort = Walk::Effort::heeding_erasures;
  keys.state_->walk.reset();
  keys.seek(std::move(range));
  return keys;
}

bool Iterator::finds_erased_keys() { return erasures_hide_errors; }

Iterator::Iterator(Iterator&& other) noexcept = default;
Iterator& Iterator::operator=(Iterator&& other) noexcept = default;
Iterator::~Iterator() = default;

void Iterator::seek(KeyRange range) {
  if (range.end.empty()) range.end = end_of(range).ToString();
  state_->range = std::move(range);
  go_on();
}

void Iterator::step() {
  State& state = *state_;
  if (!state.run) {
    state.walk->step();
    show_stored();
  } else if (state.first < state.end) {
    show_next_of_run();
  } else {
    pass_range(state.range, *state.run, state.reverse);
    go_on();
  }
}

void Iterator::stop_filling_cache() {
  State& state = *state_;
  if (valid_ && state.reverse) state.range.end.assign(key_) += '\0';
  if (valid_ && !state.reverse) state.range.begin = key_;
  state.read.fill_cache = false;
  state.walk.reset();
  if (valid_) go_on();
}

std::string_view Iterator::value() const {
  return state_->run ? state_->value : state_->walk->value();
}

void Iterator::go_on() {
  State& state = *state_;
  valid_ = state.enter_run();
  if (valid_) return show_next_of_run();
  if (state.range.begin >= state.range.end) return;
  state.stored().seek(state.range, state.effort);
  show_stored();
}

void Iterator::show_next_of_run() {
  State& state = *state_;
  const KeyRun& keys = state.run->keys;
  const std::size_t position = state.reverse ? --state.end : state.first++;
  const std::size_t shared = keys.shared().size();
  const std::string_view tail = keys.tail(position);
  if (state.key.size() < shared + tail.size()) state.key.resize(shared + tail.size());
  std::ranges::copy(tail, state.key.data() + shared);
  key_ = {state.key.data(), shared + tail.size()};
  state.value = keys.value(position);
}

void Iterator::show_stored() {
  valid_ = state_->walk->valid();
  key_ = state_->walk->key();
}

}  // namespace regiondb::engine
