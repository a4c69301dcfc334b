#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/storage/iterator.h"
#include "region/catalog/state.h"

namespace regiondb::region {

/// An Iterator over several ranges of one family, one after another.
class RangeWalk {
 public:
  RangeWalk(const Storage& storage, Storage::Read read, std::vector<KeyRange> ranges = {})
      : storage_(storage), read_(read) {
    seek(std::move(ranges));
  }

  void seek(std::vector<KeyRange> ranges) {
    ranges_ = std::move(ranges);
    next_ = 0;
    enter_next_range();
  }
  void step() {
    keys_->step();
    if (!keys_->valid()) enter_next_range();
  }

  [[nodiscard]] bool valid() const { return valid_; }
  [[nodiscard]] std::string_view key() const { return keys_->key(); }
  [[nodiscard]] std::string_view value() const { return keys_->value(); }

 private:
  void enter_next_range() {
    for (valid_ = false; !valid_ && next_ < ranges_.size(); valid_ = keys_->valid()) {
      if (keys_) {
        keys_->seek(std::move(ranges_[next_++]));
      } else {
        keys_.emplace(storage_, read_, std::move(ranges_[next_++]));
      }
    }
  }

  const Storage& storage_;
  Storage::Read read_;
  std::vector<KeyRange> ranges_;
  std::size_t next_ = 0;
  std::optional<engine::Iterator> keys_;
  bool valid_ = false;
};

}  // namespace regiondb::region
