#pragma once

// No process hears of the others' commits. So a transaction's commit reads again what the
// transaction read, with the guards of that locked, and compares. Like its reads, this is blind to
// splits.

#include <cstdint>
#include <vector>

#include "cluster/keys.h"
#include "cluster/shared_storage.h"
#include "region/read/workspace.h"

namespace regiondb::cluster {

/// The guard of a row, whether or not it exists.
std::string guard_of_row(const TableState& table, std::string_view row_key);

class ReadCheck {
 public:
  /// Takes a digest of what the transaction has read, at its snapshot. Both must outlive it.
  ReadCheck(const Storage& storage, const region::Vantage& reader);

  [[nodiscard]] bool has_ranges() const { return has_ranges_; }
  /// Whether it is too much to read while guards are locked.
  [[nodiscard]] bool is_long() const { return keys_read_ > 10'000; }
  /// Adds the guards that any write to what was read of `table` would lock.
  void add_guards_of(const TableState& table, std::vector<std::string>& guards) const;
  /// Fails with `conflict` unless it is all the same in `now`.
  void compare(const region::View& now);

 private:
  using Source = region::ReadSet::Source;

  [[nodiscard]] std::vector<index::Span> spans_of(const Source& source) const;
  std::uint64_t digest_of(const Source& source, const region::View& view);

  const Storage& storage_;
  const region::ReadSet& reads_;
  Timestamp time_;
  std::vector<std::uint64_t> digests_;
  std::uint64_t keys_read_ = 0;
  bool has_ranges_ = false;
};

}  // namespace regiondb::cluster
