#include "region/api/core.h"

#include "region/jobs/background/size_policy.h"
#include "region/jobs/recovery.h"

namespace regiondb::region {

Core::Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks hooks)
    : options(std::move(store_options)),
      steps{std::move(hooks.on_step), std::move(hooks.on_closing)},
      upkeep{[this] { background.wake_after_write(); }, [this] { background.wake_all(); },
             [this](std::span<const KeyRange> ranges) { background.reclaim(ranges); }},
      // A filter would not hear of other processes' writes.
      filter_memory(is_cluster_address(directory) ? 0 : options.filter_bytes),
      foundation(lay_foundation(directory, options, hooks, lifetime.ending())),
      feed(options, storage, upkeep),
      writer(options, storage, catalog, feed, meters, steps, upkeep, foundation.arbiter.get()),
      alterer(options, storage, catalog, feed, upkeep),
      workshop{options,
               storage,
               catalog,
               feed,
               writer,
               alterer,
               filter_memory,
               meters,
               steps,
               upkeep,
               foundation.peers.get(),
               lifetime.ending(),
               [this](const Event& event) { announce(event); }},
      background(workshop) {
  // On a cluster, unfinished work may be a living process's.
  if (!options.read_only && !storage.is_shared()) recover(workshop);
  background.allow_sweeps();
  background.wake_all();
}

Core::~Core() {
  std::ignore = engine::guarded([&] { close(); });
}

void Core::close() {
  const std::scoped_lock closing(closing_mutex_);
  if (lifetime.is_ending()) return;
  lifetime.begin_end();
  background.stop();
  lifetime.finish_end();
  // None is needed, so a store that refuses writes loses nothing here.
  std::ignore = engine::guarded([&] {
    save_region_sizes(workshop);
    catalog.save_next_id();
    catalog.clock().save();
    catalog.identities().save();
  });
  storage.close();
  trace.close();
}

void Core::announce(const Event& event) const noexcept {
  // Closing cancels background work, and a listener that heard of that would find no store to use.
  if (!options.listener || lifetime.is_ending()) return;
  // The work is over, so there is nobody to fail.
  std::ignore =
      engine::guarded([&] { call_user("the listener", [&] { options.listener(event); }); });
}

}  // namespace regiondb::region
