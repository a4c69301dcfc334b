#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// A back end's side of an `Iterator`.
class IteratorBody {
 public:
  virtual ~IteratorBody() = default;
  virtual void seek(KeyRange range) = 0;
  virtual void step() = 0;
  virtual void stop_filling_cache() {}
  [[nodiscard]] virtual std::string_view value() const = 0;
  [[nodiscard]] bool valid() const { return valid_; }
  [[nodiscard]] std::string_view key() const { return key_; }

 protected:
  bool valid_ = false;
  std::string_view key_;
};

/// Walks ranges of one family, one after another. A failed read throws, and so is never an early
/// end. One thread at a time may use it, and only while its snapshot lasts.
class Iterator {
 public:
  /// Walks a range of which parts may have been erased, and skips those. It may first read all of
  /// it, to meet any error; `check` may throw to give that up.
  static Iterator across_erasures(
      const Storage& storage, Storage::Read read, KeyRange range,
      const std::function<void()>& check = [] {}) {
    return Iterator(storage.new_iterator_across_erasures(read, std::move(range), check));
  }

  /// Stands on the first key of `range`, or if `reverse` on the last.
  Iterator(const Storage& storage, Storage::Read read, KeyRange range, bool reverse = false)
      : body_(storage.new_iterator(read, std::move(range), reverse)) {}

  /// Starts over on another range of the same family, which is cheaper than a new iterator.
  void seek(KeyRange range) { body_->seek(std::move(range)); }
  void step() { body_->step(); }
  /// From here on, blocks that it reads stay out of the cache. It must have a snapshot.
  void stop_filling_cache() { body_->stop_filling_cache(); }

  [[nodiscard]] bool valid() const { return body_->valid(); }
  /// Both last until it moves.
  [[nodiscard]] std::string_view key() const { return body_->key(); }
  [[nodiscard]] std::string_view value() const { return body_->value(); }

 private:
  explicit Iterator(std::unique_ptr<IteratorBody> body) : body_(std::move(body)) {}

  std::unique_ptr<IteratorBody> body_;
};

}  // namespace regiondb::engine
