#include "region/api/core.h"

#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/jobs/background/size_policy.h"
#include "region/jobs/recovery.h"

namespace regiondb::region {

Core::Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks hooks)
    : options(std::move(store_options)),
      steps{std::move(hooks.on_step), std::move(hooks.on_closing)},
      upkeep{[this] { background.wake_after_write(); }, [this] { background.wake_all(); },
             [this](std::span<const KeyRange> ranges) { background.reclaim(ranges); }},
      back_end(std::make_unique<engine::RocksStorage>(directory, options, hooks.env)),
      filter_memory(options.filter_bytes),
      catalog(storage, options.read_only, options.clock),
      feed(options, storage, upkeep),
      writer(options, storage, catalog, feed, meters, steps, upkeep),
      alterer(options, storage, catalog, feed, upkeep),

      workshop{
          options, storage, catalog,           feed,
          writer,  alterer, filter_memory,     meters,
          steps,   upkeep,  lifetime.ending(), [this](const Event& event) { announce(event); }},
      background(workshop) {
  if (!options.read_only) recover(workshop);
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
