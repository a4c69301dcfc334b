#pragma once

#include <vector>

#include "cluster/mongodb/moment.h"
#include "engine/storage/iterator.h"

namespace regiondb::cluster {

/// Reads a range in pages, which grow. Without a snapshot, each is of its own moment.
class MongoIterator final : public engine::IteratorBody {
 public:
  /// Going forwards, it skips the `erased` ranges. It keeps `own`, which may be its snapshot.
  MongoIterator(const Link& link, Storage::Read read, KeyRange range, bool reverse,
                std::vector<IdRange> erased = {}, Storage::Snapshot own = {});

  void seek(KeyRange range) override;
  void step() override;
  [[nodiscard]] std::string_view value() const override { return page_.items[position_].value; }

 private:
  void land();
  void read_page();

  const Link& link_;
  Storage::Read read_;
  bool reverse_;
  std::vector<IdRange> erased_;
  Storage::Snapshot own_;
  /// What lies beyond the page.
  IdRange rest_;
  Page page_;
  std::size_t page_size_ = 0;
  std::size_t position_ = 0;
  std::string own_key_;
};

}  // namespace regiondb::cluster
