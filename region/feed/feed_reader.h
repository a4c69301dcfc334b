#pragma once

#include <chrono>
#include <optional>
#include <stop_token>

#include "engine/storage/iterator.h"
#include "region/feed/feed.h"

namespace regiondb::region {

/// Reads the feed in order. Once it has caught up, it holds no old data on disk.
class FeedReader {
 public:
  FeedReader(const Storage& storage, Feed& feed, const std::optional<FeedPosition>& after);

  const ChangeBatch* next(std::chrono::milliseconds wait, const std::stop_token& stop);
  /// Gives back what it holds of the storage.
  void close() { ahead_.reset(); }
  [[nodiscard]] const FeedPosition& position() const { return batch_.position; }

 private:
  /// Opens `ahead_` on the durable batches that are yet to be read. False if there are none.
  bool look_ahead();

  const Storage& storage_;
  Feed& feed_;
  FeedDecoder decoder_;
  ChangeBatch batch_;
  /// Stands on the batch last returned, or while a call is under way on the next.
  std::optional<engine::Iterator> ahead_;
  std::uint64_t last_ahead_ = 0;
};

}  // namespace regiondb::region
