#pragma once

#include <span>

#include "region/write/alterer.h"
#include "region/write/writer.h"

namespace regiondb::region {

/// Repeats a leader's changes. Any thread may use it.
class Follower {
 public:
  /// All must outlive it.
  Follower(const Storage& storage, const Catalog& catalog, Feed& feed, Writer& writer,
           Alterer& alterer)
      : storage_(storage), catalog_(catalog), feed_(feed), writer_(writer), alterer_(alterer) {}

  /// As `Store::apply`.
  bool apply(const ChangeBatch& batch, const WriteOptions& options);

 private:
  void repeat_row_changes(std::span<const RowChange> changes, const WriteOptions& options,
                          const Mandate& mandate);
  void repeat_table_change(const TableChange& change, const Mandate& mandate);
  /// The leader's table is new, or has just been given a feed.
  void start_following(const TableChange& change, const Mandate& mandate);

  const Storage& storage_;
  const Catalog& catalog_;
  Feed& feed_;
  Writer& writer_;
  Alterer& alterer_;
};

}  // namespace regiondb::region
