// An iterator takes its keys from cached runs as far as there are any, and from RocksDB after that.
//
// While it heeds range deletes, an iterator of RocksDB before 8.7 may drop the error of a read that
// leads into the next file, and skip the rest of that level (facebook/rocksdb#11782, #11786). So
// there this one does not heed them. A store may move between releases, so under all of them an
// erased range is not used again until it has been purged.

#include <utility>

#include "engine/failure.h"
#include "engine/storage/iterator.h"
#include "engine/storage/rocksdb/release.h"
#include "engine/storage/rocksdb/walk.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t most_run_keys = 128;

class RocksIterator final : public IteratorBody {
 public:
  RocksIterator(const Database& database, Storage::Read read, KeyRange range, bool reverse,
                Walk::Effort effort)
      : database_(database),
        read_(read),
        sequence_(database.sequence_of(read)),
        reverse_(reverse),
        effort_(effort) {
    skip_perf_counters();
    seek(std::move(range));
  }

  void seek(KeyRange range) override {
    if (range.end.empty()) range.end = end_of(range).ToString();
    range_ = std::move(range);
    go_on();
  }

  void step() override {
    if (!run_) {
      walk_->step();
      show_stored();
    } else if (first_ < end_) {
      show_next_of_run();
    } else {
      pass_range(range_, *run_, reverse_);
      go_on();
    }
  }

  void stop_filling_cache() override {
    if (valid_ && reverse_) range_.end.assign(key_) += '\0';
    if (valid_ && !reverse_) range_.begin = key_;
    read_.fill_cache = false;
    walk_.reset();
    if (valid_) go_on();
  }

  [[nodiscard]] std::string_view value() const override { return run_ ? value_ : walk_->value(); }

 private:
  void go_on() {
    valid_ = enter_run();
    if (valid_) return show_next_of_run();
    if (range_.begin >= range_.end) return;
    stored().seek(range_, effort_);
    show_stored();
  }

  void show_next_of_run() {
    const KeyRun& keys = run_->keys;
    const std::size_t position = reverse_ ? --end_ : first_++;
    const std::size_t shared = keys.shared().size();
    const std::string_view tail = keys.tail(position);
    if (whole_key_.size() < shared + tail.size()) whole_key_.resize(shared + tail.size());
    tail.copy(whole_key_.data() + shared, tail.size());
    key_ = {whole_key_.data(), shared + tail.size()};
    value_ = keys.value(position);
  }

  void show_stored() {
    valid_ = walk_->valid();
    key_ = walk_->key();
  }

  Walk& stored() { return walk_ ? *walk_ : walk_.emplace(database_, read_, sequence_, reverse_); }

  /// Finds a run with keys at the start of `range_`, which it narrows by those without. False if
  /// there is none.
  bool enter_run() {
    const RangeCache* const cache =
        read_.fill_cache ? database_.caches->entries(range_.family) : nullptr;
    for (; cache != nullptr && range_.begin < range_.end; pass_range(range_, *run_, reverse_)) {
      run_ = cached_run(*cache);
      if (!run_) return false;
      const KeyRun& keys = run_->keys;
      first_ = range_.begin <= run_->begin ? 0 : keys.rank(range_.begin);
      end_ = range_.end >= run_->end ? keys.size() : keys.rank(range_.end);
      if (first_ < end_) {
        whole_key_ = keys.shared();
        return true;
      }
    }
    run_.reset();
    return false;
  }

  RangeCache::Known cached_run(const RangeCache& cache) {
    RangeCache::Known found = cache.find(range_, reverse_);
    if (found && starts_in(range_, *found, reverse_)) {
      if (found->since > sequence_) return nullptr;
      database_.caches->note_entry_hit();
      return found;
    }
    if (reverse_ || read_.snapshot == nullptr || !database_.caches->note_entry_miss())
      return nullptr;
    KeyRange ahead{range_.family, range_.begin, end_of({}).ToString()};
    if (const RangeCache::Known next = cache.find(ahead, false)) ahead.end = next->begin;
    // It goes past the range, where a failure is not this scan's.
    Result<RangeCache::Known> fresh = guarded([&] { return read_run(ahead); });
    if (!fresh.ok()) walk_.reset();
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

    KnownRange fresh{ahead.begin, ahead.end, sequence_, KeyRun(records)};
    if (keys.valid()) fresh.end = keys.key();
    if (keys.gave_up()) fresh.end = count > 0 ? std::string(records.back().key) + '\0' : "";
    if (fresh.begin >= fresh.end) return nullptr;
    database_.caches->add_entries(range_.family, fresh);
    return std::make_shared<const KnownRange>(std::move(fresh));
  }

  const Database& database_;
  Storage::Read read_;
  const Sequence sequence_;
  const bool reverse_;
  const Walk::Effort effort_;
  KeyRange range_;
  std::optional<Walk> walk_;

  /// Null while the keys come from `walk_`.
  RangeCache::Known run_;
  /// The positions in it that are left.
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::string whole_key_;
  std::string_view value_;
};

}  // namespace

std::unique_ptr<IteratorBody> RocksStorage::new_iterator(Read read, KeyRange range,
                                                         bool reverse) const {
  return std::make_unique<RocksIterator>(*database_, read, std::move(range), reverse,
                                         Walk::Effort::whole);
}

std::unique_ptr<IteratorBody> RocksStorage::new_iterator_across_erasures(
    Read read, KeyRange range, const std::function<void()>& check) const {
  read.fill_cache = false;
  std::unique_ptr<IteratorBody> keys = new_iterator(read, range, /*reverse=*/false);
  if constexpr (!erasures_hide_errors) return keys;
  for (; keys->valid(); keys->step()) check();
  return std::make_unique<RocksIterator>(*database_, read, std::move(range), /*reverse=*/false,
                                         Walk::Effort::heeding_erasures);
}

bool RocksStorage::finds_erased_keys() { return erasures_hide_errors; }

}  // namespace regiondb::engine
