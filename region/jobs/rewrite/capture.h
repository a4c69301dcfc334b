#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/mutex.h"
#include "engine/sort/spool.h"
#include "region/catalog/state.h"

namespace regiondb::region {

/// The entry changes that writers have made since a rewrite's snapshot. Any thread may use it.
class Capture final : public CommitListener {
 public:
  /// Changes in the order of their commits, for any one row.
  class Backlog {
   public:
    explicit Backlog(std::unique_ptr<engine::Spool> spool) : spool_(std::move(spool)) {}
    std::optional<EntryChange> next();

   private:
    std::unique_ptr<engine::Spool> spool_;
  };

  /// `places` ascend. `new_regions` are those that will take over the rows, if any.
  Capture(engine::Scratch& scratch, std::size_t memory_bytes, std::vector<Places> places,
          std::vector<std::uint64_t> index_ids, Regions new_regions);

  [[nodiscard]] bool covers(std::string_view place) const override;
  [[nodiscard]] bool follows(std::uint64_t index_id) const override;

  /// A failure here is the rewrite's.
  void record(const EntryChange& change) noexcept override;
  void resize(std::string_view place, std::int64_t by_bytes) const noexcept override;

  [[nodiscard]] std::uint64_t backlog_bytes() const;
  /// What has been recorded since the last call. Fails if anything could not be.
  Backlog take();

 private:
  [[nodiscard]] std::unique_ptr<engine::Spool> new_spool() const;

  engine::Scratch& scratch_;
  const std::size_t memory_bytes_;
  const std::vector<Places> places_;
  const std::vector<std::uint64_t> index_ids_;
  const Regions new_regions_;

  mutable engine::Mutex mutex_;
  std::unique_ptr<engine::Spool> spool_ GUARDED_BY(mutex_);
  Result<void> health_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::region
