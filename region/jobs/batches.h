#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// How a job has its writes committed.
using Commit = std::function<void(std::span<const Write>)>;

Commit unsynced_commit(Writer& writer);

/// The old rows and the entries, whose size is not known beforehand, can make a batch too large. It
/// is then halved.
void commit_in_parts(const Commit& commit, std::span<const Write> writes);

/// Does the same to many rows, in batches. `put` erases them.
class KeyBatches {
 public:
  KeyBatches(TableLocks& table, WriteKind kind, Commit commit, const Job& job)
      : table_(table), kind_(kind), commit_(std::move(commit)), job_(job) {}

  void add(std::string_view primary_key);
  /// Adds those of the rows or heads in the ranges.
  void add_all(const Storage& storage, Storage::Read read, const engine::TableLayout& layout,
               std::vector<KeyRange> ranges);
  /// Call it after the last one too.
  void flush();

 private:
  TableLocks& table_;
  WriteKind kind_;
  Commit commit_;
  Job job_;
  std::vector<std::string> keys_;
};

}  // namespace regiondb::region
