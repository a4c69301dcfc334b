#pragma once

// Keeps one target equal to one table.
//
// A generation starts with a snapshot, and goes on with the feed from that snapshot's position.
// Whatever the feed cannot put right starts a new one: its rows overwrite the old documents, and
// those left over are deleted, so that searches work throughout.
//
// Invariants:
//  1. The bookmark is saved only after the target has committed all that comes before it.
//  2. Repeating the feed from the bookmark to its end gives the same documents.
//  3. The target then has at least the bookmark's count of documents, or else it has lost some.

#include <optional>
#include <string>

#include "cli/backend/backend.h"
#include "cli/sync/ledger.h"
#include "cli/sync/pace.h"
#include "cli/sync/sender.h"

namespace regiondb::cli {

struct MirrorOptions {
  std::string table{};
  std::optional<std::string> rejects_path{};
  /// Starts a generation, even over another's documents.
  bool reload = false;
  bool needs_feed = false;
};

/// For a message: a position, and how far it lags behind the feed's last.
std::string standing_of(const FeedPosition& position, const FeedPosition& last);

class Mirror {
 public:
  /// The first three must outlive it.
  Mirror(Target& target, const BookmarkFile& file, Patience& patience, MirrorOptions options);

  /// Brings the target up to the store as it is now. After a failure it may be called again.
  void catch_up(Backend& store);
  /// Whether anything has been sent since the last report.
  [[nodiscard]] bool has_news() const {
    return tally_.rows + tally_.deletions + tally_.rejects > 0;
  }
  /// What that was, and the lag. Call it after `catch_up`.
  std::string report(Backend& store);

 private:
  /// The table's latest name, through the renamings in the feed.
  [[nodiscard]] std::string current_name(Backend& store) const;
  [[nodiscard]] TableSpec find_table(Backend& store) const;
  void check_target(Backend& store, const TableSpec& table);
  void load(Backend& store);
  void follow(Backend& store);
  void send_batch(const ChangeBatch& batch, Bookmark& reached, Sender& sender);
  /// Whether the target has the documents that the bookmark counts.
  bool is_complete(const Bookmark& bookmark);
  void save(const Bookmark& bookmark);

  Target& target_;
  const BookmarkFile& file_;
  Patience& patience_;
  MirrorOptions options_;
  /// As saved.
  std::optional<Bookmark> bookmark_;
  bool is_checked_ = false;
  Pace idle_looks_;
  SentTally tally_;
};

}  // namespace regiondb::cli
