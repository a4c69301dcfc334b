#pragma once

#include <optional>
#include <string>
#include <vector>

#include "region/read/history.h"
#include "region/read/layered_scan.h"

namespace regiondb::region {

/// Turns a scan of the rows into one of their kept states: all, or those that held at one time.
class StateScan {
 public:
  /// `rows` goes in order and has not begun. All three must outlive it.
  StateScan(const Storage& storage, const Vantage& vantage, LayeredScan& rows, bool reverse,
            std::optional<Timestamp> as_of);

  /// False at the end.
  bool next();
  [[nodiscard]] std::string_view primary_key() const { return primary_key_; }
  [[nodiscard]] std::string_view packed() const { return state_.packed; }

 private:
  bool take_next_key();
  /// Sets `recent_` and `left_`. `own` is null unless the transaction has written the row.
  void list_states(HistoryHead head, std::optional<std::string> committed,
                   const Overlay::Content* own);
  /// Leaves only the state that held at that time.
  void narrow_to(Timestamp time);
  /// Those of `recent_` are numbered on from the stored ones.
  [[nodiscard]] RowState state_at(std::uint64_t number) const;
  [[nodiscard]] History history() const { return {storage_, heads_.read(), layout_, row_key_}; }
  [[nodiscard]] bool is_live(std::string_view packed);

  const Storage& storage_;
  const Vantage& vantage_;
  const TableState& table_;
  const engine::TableLayout& layout_;
  bool reverse_;
  std::optional<Timestamp> as_of_;

  LayeredScan& rows_;
  KeyScan heads_;
  /// In a transaction, the rows without its writes, whose states those turn into earlier ones.
  std::optional<KeyScan> committed_;
  bool has_row_;
  bool has_head_;
  bool has_committed_ = false;

  std::string primary_key_;
  std::string row_key_;
  /// The states that are not stored as earlier ones, and the number of the first.
  std::vector<RowState> recent_;
  std::uint64_t first_recent_ = 0;
  HistoryHead left_;
  RowState state_;
};

}  // namespace regiondb::region
