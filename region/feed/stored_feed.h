#pragma once

// Where the feed lies in storage; docs/format.md lists the fields.
//
//   default:  feed                   the history, the role and the last batch that was trimmed
//   changes:  SEQUENCE TOTAL_BYTES   a batch's record

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/storage/storage.h"
#include "regiondb/feed.h"

namespace regiondb::region {

/// Stores record these numbers.
///
///     backup --> copy -- apply --> follower
///                 | own change,       | promote
///                 v or promote        |
///               leader <---------------
enum class Role : std::uint8_t { leader, copy, follower };

/// The end of a batch.
struct FeedMark {
  std::uint64_t sequence = 0;
  /// Of all records up to here, trimmed ones too. So two marks tell the size of what lies between.
  std::uint64_t total_bytes = 0;

  [[nodiscard]] std::string key() const;
  static FeedMark of_key(std::string_view key);
};

struct FeedState {
  std::uint64_t history = 0;
  Role role = Role::leader;
  /// The store has the batches after `trimmed`, up to `last`.
  FeedMark trimmed{};
  FeedMark last{};

  [[nodiscard]] FeedPosition position() const { return {history, last.sequence}; }
  /// Fails with `refused` on a position of another history.
  void check_history(const FeedPosition& position) const;
  /// Also fails, with `out_of_range`, on one that is yet to come.
  void check_reached(const FeedPosition& position) const;
  /// Also fails, with `out_of_range`, if batches after it have been trimmed.
  void check_readable(const FeedPosition& after) const;
};

/// The keys of the batches after `after`, up to `last`.
engine::KeyRange batches_between(std::uint64_t after, std::uint64_t last);

/// The history is 0 if the store is new.
FeedState load_feed_state(const engine::Storage& storage, engine::Storage::Read read = {});
/// Stores all but `last`, which is the last batch's key.
void store_feed_state(const FeedState& state, engine::Storage::Batch& batch);

}  // namespace regiondb::region
