#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "region/base/meters.h"
#include "region/base/steps.h"
#include "region/catalog/catalog.h"
#include "region/feed/feed.h"
#include "region/write/arbiter.h"
#include "region/write/conflict_log.h"
#include "region/write/gates.h"

namespace regiondb::region {

/// The one way by which changes to rows are committed. Any thread may use it.
class Writer {
 public:
  /// All must outlive it. The arbiter is null except on a cluster.
  Writer(const StoreOptions& options, Storage& storage, const Catalog& catalog, Feed& feed,
         Meters& meters, const Steps& steps, const Upkeep& upkeep, Arbiter* arbiter)
      : options_(options),
        storage_(storage),
        catalog_(catalog),
        feed_(feed),
        meters_(meters),
        steps_(steps),
        upkeep_(upkeep),
        arbiter_(arbiter),
        conflicts_(options.conflict_log_bytes) {}

  /// Applies the steps, all or none. Returns how many rows changed.
  std::size_t write(std::span<const Write> writes, const WriteOptions& options,
                    const Mandate& mandate = {}, std::optional<Timestamp> leaders_time = {});

  /// The same behind gates that the caller has closed. It opens them before it syncs.
  void write(ClosedGates gates, std::span<const Write> writes, const WriteOptions& options);

  /// The same, unsynced, behind gates that stay closed.
  void write_behind(const ClosedGates& gates, std::span<const Write> writes) {
    commit_behind(gates, writes);
  }

  /// The same on a cluster, if the terms still hold.
  void write(const Arbiter::Terms& terms, std::span<const Write> writes);

  ConflictLog& conflicts() { return conflicts_; }

 private:
  struct Committed {
    /// The batch's number in the feed, if it has one.
    std::optional<std::uint64_t> sequence{};
    bool outruns_splits = false;
    std::size_t rows = 0;
  };

  Committed commit_behind(const ClosedGates& gates, std::span<const Write> writes);
  Committed commit_in_rounds(const Arbiter::Terms& terms, std::span<const Write> writes);
  /// Call it inside the gates.
  Committed commit(std::span<const Write> writes, bool sync, Arbiter::Round* round,
                   const Mandate& mandate = {}, std::optional<Timestamp> leaders_time = {});
  /// Call it outside them.
  void finish(const Committed& committed, Clock::time_point start);

  const StoreOptions& options_;
  Storage& storage_;
  const Catalog& catalog_;
  Feed& feed_;
  Meters& meters_;
  const Steps& steps_;
  const Upkeep& upkeep_;
  Arbiter* arbiter_;
  ConflictLog conflicts_;
  Stripes row_locks_{Rank::rows};
  Stripes value_locks_{Rank::values};
};

}  // namespace regiondb::region
