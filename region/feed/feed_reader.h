#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>

#include "engine/storage/iterator.h"
#include "region/api/core.h"

namespace regiondb::region {

/// What a FeedCursor points to. Once it has caught up, it holds no old data on disk.
class FeedReader {
 public:
  FeedReader(std::shared_ptr<Core> core, const std::optional<FeedPosition>& after);

  const ChangeBatch* next(std::chrono::milliseconds wait, const std::stop_token& stop);
  [[nodiscard]] const FeedPosition& position() const { return batch_.position; }

 private:
  /// Opens `ahead_` on the durable batches that are yet to be read. False if there are none.
  bool look_ahead();

  std::shared_ptr<Core> core_;
  FeedDecoder decoder_;
  ChangeBatch batch_;
  /// Stands on the batch last returned, or while a call is under way on the next.
  std::optional<engine::Iterator> ahead_;
  std::uint64_t last_ahead_ = 0;
};

}  // namespace regiondb::region
