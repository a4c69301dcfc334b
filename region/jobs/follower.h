#pragma once

#include <span>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// Repeats a leader's changes. Any thread may use it.
class Follower {
 public:
  explicit Follower(const Workshop& shop) : shop_(shop) {}

  /// As `Store::apply`.
  bool apply(const ChangeBatch& batch, const WriteOptions& options);

 private:
  void repeat_row_changes(const ChangeBatch& batch, const WriteOptions& options);
  void repeat_table_change(const ChangeBatch& batch);
  /// The leader's table is new, or has just been given a feed.
  void start_following(const TableChange& change, const Mandate& mandate);

  const Workshop& shop_;
};

}  // namespace regiondb::region
