#pragma once

// RocksDB's check of an upper bound is an eighth of its time for a key. So a walk makes the check
// itself, on a *hasty* cursor that has no bound and can therefore serve later scans too. Such a
// cursor could wade through any number of deleted keys, so it gives up after a few. A *patient* one
// with bounds then finds the next key, and the gap is remembered for later walks to jump.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/storage/rocksdb/database.h"

namespace regiondb::engine {

/// The keys that RocksDB has in a range, as for Iterator. Its cursors point into it.
class Walk {
 public:
  enum class Effort : std::uint8_t {
    whole,
    /// It ends where its hasty cursor gives up.
    while_easy,
    /// It uses only a patient cursor, which skips erased ranges.
    heeding_erasures,
  };

  Walk(const Database& database, Storage::Read read, Sequence sequence, bool reverse);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk();

  /// The range must have an end, and be of the same family each time.
  void seek(KeyRange range, Effort effort);
  void step();

  [[nodiscard]] bool valid() const { return current_ != nullptr; }
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() const { return current_->value().ToStringView(); }
  [[nodiscard]] bool gave_up() const { return gave_up_; }

 private:
  [[nodiscard]] bool is_latest() const;
  [[nodiscard]] rocksdb::ReadOptions read_options() const;
  void open_hasty_cursor();
  void land();
  RangeCache::Known jump_gaps();
  bool land_hastily();
  bool land_patiently(const KnownRange* next_gap);
  void place(rocksdb::Iterator& cursor, std::string_view begin, std::string_view end);
  bool arrive(rocksdb::Iterator& cursor);

  const Database& database_;
  const Storage::Read read_;
  const Sequence sequence_;
  const bool reverse_;
  Effort effort_ = Effort::whole;
  /// What is left, as of the last landing.
  KeyRange range_;
  const RangeCache* gaps_ = nullptr;
  /// Past this, gaps are too many and too short to be worth remembering.
  int crossings_left_ = 128;

  // RocksDB keeps pointers to these, and reads them anew at each seek.
  rocksdb::Slice lower_;
  rocksdb::Slice upper_;
  std::unique_ptr<rocksdb::Iterator> hasty_;
  std::unique_ptr<rocksdb::Iterator> patient_;
  std::optional<SpareCursors::Source> reusable_;
  rocksdb::Iterator* current_ = nullptr;
  std::string_view key_;
  std::string passed_;
  bool gave_up_ = false;
};

/// Leaves out of `range` the key and all that a walk meets before it.
void pass_key(KeyRange& range, std::string_view key, bool reverse);
/// The same for the keys of `known`.
void pass_range(KeyRange& range, const KnownRange& known, bool reverse);
/// Whether a walk of `range` starts inside `known`, which overlaps it.
bool starts_in(const KeyRange& range, const KnownRange& known, bool reverse);

}  // namespace regiondb::engine
