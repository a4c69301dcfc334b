#include "region/api/core.h"

#include "region/jobs/background/size_policy.h"
#include "region/jobs/recovery.h"

namespace regiondb::region {

Core::Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks hooks)
    : options(std::move(store_options)),
      steps{std::move(hooks.on_step)},
      upkeep{[this] { background.wake_after_write(); }, [this] { background.wake_all(); },
             [this](std::span<const KeyRange> ranges) { background.reclaim(ranges); }},
      storage(directory, options, hooks.env),
      filter_memory(options.filter_bytes),
      catalog(storage),
      feed(options, storage, upkeep),
      writer(options, storage, catalog, feed, meters, steps, upkeep),
      alterer(options, storage, catalog, feed, upkeep),
      follower(storage, catalog, feed, writer, alterer),
      workshop{options, storage,       catalog,
               alterer, filter_memory, meters,
               steps,   upkeep,        [this](const Event& event) { announce(event); }},
      background(workshop) {
  recover(workshop);
  background.wake_all();
}

Core::~Core() {
  closing = true;
  background.stop();
  // Sizes are only hints, so a store that refuses writes loses nothing here.
  std::ignore = engine::guarded([&] { save_region_sizes(workshop); });
}

void Core::announce(const Event& event) const noexcept {
  // Closing cancels background work, and a listener that heard of that would find no store to use.
  if (!options.listener || closing) return;
  // The work is over, so there is nobody to fail.
  std::ignore =
      engine::guarded([&] { call_user("the listener", [&] { options.listener(event); }); });
}

}  // namespace regiondb::region
