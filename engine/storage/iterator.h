#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// Walks ranges of one family, one after another. A failed read throws, and so is never an early
/// end. One thread at a time may use it, and only while its snapshot lasts.
///
/// While it heeds range deletes, an iterator of RocksDB before 8.7 may drop the error of a read
/// that leads into the next file, and skip the rest of that level (facebook/rocksdb#11782, #11786).
/// So there this one does not heed them. A store may move between releases, so under all of them an
/// erased range is not used again until it has been purged.
class Iterator {
 public:
  /// Walks a range of which parts may have been erased. It may first read all of it, to meet any
  /// error; `check` may throw to give that up.
  static Iterator across_erasures(
      const Storage& storage, Storage::Read read, KeyRange range,
      const std::function<void()>& check = [] {});

  /// Whether, with this release of RocksDB, it finds the keys of a range that is erased but not
  /// purged.
  static bool finds_erased_keys();

  /// Stands on the first key of `range`, or if `reverse` on the last.
  Iterator(const Storage& storage, Storage::Read read, KeyRange range, bool reverse = false);
  Iterator(Iterator&& other) noexcept;
  Iterator& operator=(Iterator&& other) noexcept;
  ~Iterator();

  /// Starts over on another range of the same family, which is cheaper than a new iterator.
  void seek(KeyRange range);
  void step();
  /// From here on, blocks that it reads stay out of the cache. It must have a snapshot.
  void stop_filling_cache();

  [[nodiscard]] bool valid() const { return valid_; }
  /// Both last until it moves.
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() const;

 private:
  void go_on();
  void show_next_of_run();
  void show_stored();

  struct State;
  std::unique_ptr<State> state_;
  bool valid_ = false;
  std::string_view key_;
};

}  // namespace regiondb::engine
