#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "region/read/key_scan.h"
#include "region/read/workspace.h"

namespace regiondb::region {

/// A KeyScan with a transaction's writes laid over it, as they were when it began. In a transaction
/// it always goes in order, so that one key tells how far it has come.
class LayeredScan {
 public:
  /// The vantage must outlive it. The other arguments are KeyScan's.
  LayeredScan(const Storage& storage, const Vantage& vantage, bool fill_cache, Lanes lanes,
              Order order, const std::string& after = {});

  /// False at the end.
  bool next() { return own_ ? next_of_both() : stored_.next(); }
  /// Both last as KeyScan's do, and until the transaction's next write.
  [[nodiscard]] std::string_view key() const { return on_own_ ? own_->key() : stored_.key(); }
  [[nodiscard]] std::string_view value() const {
    return on_own_ ? own_->content().value() : stored_.value();
  }

  /// The transaction now depends on all keys up to this one, or on all.
  void note_reached(std::string_view key) {
    if (progress_) progress_->reached = key;
  }
  void note_ended() {
    if (progress_) progress_->ended = true;
  }

  /// The transaction's own version of a row at that moment, or null.
  [[nodiscard]] const Overlay::Content* own_row(const TableState& table,
                                                std::string_view primary_key) const {
    return writes_ != nullptr ? writes_->find(table.layout->id(), primary_key, moment_) : nullptr;
  }
  KeyScan& stored() { return stored_; }
  [[nodiscard]] const KeyScan& stored() const { return stored_; }

 private:
  bool next_of_both();

  KeyScan stored_;
  const Overlay* writes_ = nullptr;
  Overlay::Moment moment_;
  std::shared_ptr<ReadSet::Progress> progress_;
  std::optional<Overlay::Walk> own_;
  bool on_own_ = false;
  /// For each of the two: it stands on a key, and that key has been dealt with.
  bool has_stored_ = false;
  bool has_own_ = false;
  bool used_stored_ = true;
  bool used_own_ = true;
};

}  // namespace regiondb::region
