#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "region/write/row_edits.h"

namespace regiondb::region {

/// A transaction's own entries serve only its scans and its checks, and most short ones need
/// neither. So its first rows wait here, for as long as their entries could not fail a write.
class WaitingEntries {
 public:
  /// `most_bytes` is what the transaction may write.
  explicit WaitingEntries(std::uint64_t most_bytes);

  /// Whether the entries of these rows may wait too. After a refusal, call `end`.
  [[nodiscard]] bool make_room_for(std::span<const RowEdit> rows);
  void add(std::vector<RowEdit> rows);

  /// In the order of their writes.
  [[nodiscard]] std::span<const RowEdit> rows() const { return rows_; }
  /// Forgets the rows, and takes no more.
  void end();

 private:
  std::uint64_t room_;
  std::vector<RowEdit> rows_;
};

}  // namespace regiondb::region
