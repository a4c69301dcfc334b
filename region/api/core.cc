#include "region/api/core.h"

#include "region/catalog/definitions.h"
#include "region/catalog/stored_catalog.h"
#include "region/jobs/background/size_policy.h"
#include "region/jobs/rewrite/build.h"

namespace regiondb::region {

Core::Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks test_hooks)
    : options(std::move(store_options)),
      hooks(std::move(test_hooks)),
      storage(directory, options, hooks.env),
      filter_memory(options.filter_bytes),
      catalog(storage),
      feed(*this),
      background(*this) {
  recover();
  background.wake_all();
}

Core::~Core() {
  closing = true;
  background.stop();
  // Sizes are only hints, so a store that refuses writes loses nothing here.
  std::ignore = engine::guarded([&] { save_region_sizes(*this); });
}

void Core::recover() {
  for (const auto& [table_id, ranges] : load_intents(storage, {})) {
    catalog.abandon(table_id, ranges);
    background.reclaim(ranges);
  }
  purge_interrupted_builds(*this);

  // Under other rules, a row may give other entries than those stored.
  const std::shared_ptr<const Tables> tables = catalog.tables();
  for (const auto& [id, table] : tables->by_id) {
    for (const Index& index : table->indexes) {
      if (index.state == IndexState::disabled || index.rules == index.layout->rules()) continue;
      // Writers must not get at a unique index before it is enforced again.
      if (index.layout->spec().unique || index.state == IndexState::inactive) {
        // A failure shows in the index's state.
        std::ignore = engine::guarded([&] { refresh_index(*this, *table->locks, index.id(), {}); });
        continue;
      }
      define(*table->locks, [&](TableState& state) {
        renew_index(state, index.layout->name(), catalog.new_id());
      });
    }
  }
}

void Core::alter(TableLocks& table, const std::function<void(TableState&, Storage::Batch&)>& edit) {
  const std::scoped_lock closed(table.gate);
  const std::shared_ptr<const TableState> before = catalog.state_of(table);
  auto after = std::make_shared<TableState>(*before);
  Storage::Batch batch(storage);
  edit(*after, batch);
  publish(before.get(), std::move(after), batch);
}

void Core::define(TableLocks& table, const std::function<void(TableState&)>& edit) {
  alter(table, [&](TableState& state, Storage::Batch& /*batch*/) { edit(state); });
  background.wake_all();
  make_durable();
}

void Core::publish(const TableState* before, std::shared_ptr<TableState> after,
                   Storage::Batch& batch) {
  const FeedRecord record = FeedRecord::of_difference(storage, before, after.get());
  const auto write = [&] { background.reclaim(catalog.publish(before, std::move(after), batch)); };
  if (record.empty()) return write();
  feed.append(record, batch, write);
}

void Core::announce(const Event& event) const noexcept {
  // Closing cancels background work, and a listener that heard of that would find no store to use.
  if (!options.listener || closing) return;
  // The work is over, so there is nobody to fail.
  std::ignore =
      engine::guarded([&] { call_user("the listener", [&] { options.listener(event); }); });
}

}  // namespace regiondb::region
