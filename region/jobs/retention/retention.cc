// What a Retention has hidden must not show under the next, so it is erased before the change.

#include "region/jobs/retention/retention.h"

#include <mutex>

#include "region/catalog/definitions.h"
#include "region/jobs/retention/sweep.h"
#include "region/jobs/rewrite/build.h"

namespace regiondb::region {
namespace {

bool may_prolong(const Retention& was, const Retention& next) {
  return was.ttl && (!next.ttl || next.ttl > was.ttl || next.ttl_column != was.ttl_column);
}

bool keeps_more_states(const Retention& was, const Retention& next) {
  return next.versions > was.versions ||
         (next.keep_deleted && (!was.keep_deleted || may_prolong(was, next)));
}

/// Call it with the gate closed.
void edit_state(const Workshop& shop, TableLocks& table,
                const std::function<void(TableState&)>& edit, const Mandate& mandate = {}) {
  const std::shared_ptr<const TableState> before = shop.catalog.state_of(table);
  const auto after = std::make_shared<TableState>(*before);
  edit(*after);
  Storage::Batch batch(shop.storage);
  shop.alterer.publish(before.get(), after, batch, mandate);
}

/// Runs `change` once no reader can have taken a row for expired that is still there. Readers do
/// not wait, so time stands still for them meanwhile.
void after_last_sweep(const Workshop& shop, TableLocks& table, const ClosedGates& gates,
                      const Job& job, const std::function<void()>& change) {
  const auto pause = std::make_shared<ExpiryPause>();
  edit_state(shop, table, [&](TableState& state) { state.pause = pause; });
  try {
    const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
    pause->limit(shop.catalog.clock().now());
    const Commit commit = [&](std::span<const Write> writes) {
      shop.writer.write_behind(gates, writes);
    };
    const bool knows_deadlines =
        shop.peers == nullptr && state->expiry_index()->state == IndexState::active;
    sweep_rows(shop, table, /*thorough=*/!knows_deadlines, commit, job);
    if (state->layout->retention().keep_deleted) trim_history(shop, table, commit, job);
    change();
  } catch (...) {
    pause->end();
    throw;
  }
}

/// Fails if the table cannot have it. It names the column as that was declared.
Retention checked(const TableState& table, const Retention& retention) {
  TableSpec spec = table.layout->spec();
  spec.retention = retention;
  return engine::TableLayout(table.layout->id(), std::move(spec), table.layout->column_ids())
      .retention();
}

}  // namespace

void edit_retention(const Workshop& shop, TableLocks& table,
                    const std::function<void(Retention&)>& edit, const Job& job,
                    const Mandate& mandate, std::optional<Timestamp> leaders_time) {
  check_writable(shop.options);
  const std::scoped_lock alone(table.sweeping);
  const Retention was = shop.catalog.state_of(table)->layout->retention();
  Retention next = was;
  call_user("the edit", [&] { edit(next); });
  next = checked(*shop.catalog.state_of(table), next);
  if (next == was) return;

  // A follower has had its leader's sweep.
  const bool sweeps = may_prolong(was, next) && !mandate;
  if (const auto state = shop.catalog.state_of(table);
      sweeps && state->expiry_index()->state == IndexState::building) {
    // Without it, the sweep behind the gate would read every row.
    refresh_index(shop, table, state->expiry_index()->id(), {job.stop()});
  }
  if (sweeps) sweep_rows(shop, table, /*thorough=*/true, unsynced_commit(shop.writer), job);
  if (keeps_more_states(was, next)) trim_history(shop, table, trimming_commit(shop, table), job);
  {
    const ClosedGates gates({&table});
    if (shop.peers != nullptr && shop.catalog.state_of(table)->layout->retention() != was) {
      engine::fail(
          ErrorCode::conflict,
          "another process has just changed the TTL or the versions of table {}; run this again",
          table.name());
    }
    StoreClock& clock = shop.catalog.clock();
    if (leaders_time) clock.advance_to(*leaders_time);
    const auto change = [&] {
      const Timestamp now = leaders_time ? *leaders_time : clock.tick();
      edit_state(
          shop, table,
          [&](TableState& state) { change_retention(state, next, now, shop.catalog.new_id()); },
          mandate);
    };
    sweeps ? after_last_sweep(shop, table, gates, job.part(1, 1), change) : change();
  }
  shop.upkeep.after_definition();
  shop.alterer.make_durable();
  // The change stands, and what this leaves is hidden.
  if (keeps_more_states(next, was))
    std::ignore =
        engine::guarded([&] { trim_history(shop, table, trimming_commit(shop, table), job); });
}

}  // namespace regiondb::region
