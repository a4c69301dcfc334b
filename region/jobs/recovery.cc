#include "region/jobs/recovery.h"

#include "region/catalog/definitions.h"
#include "region/catalog/stored_catalog.h"
#include "region/jobs/rewrite/build.h"

namespace regiondb::region {

void recover(const Workshop& shop) {
  for (const auto& [table_id, ranges] : load_intents(shop.storage, {})) {
    shop.catalog.abandon(table_id, ranges);
    shop.upkeep.after_erasure(ranges);
  }
  purge_interrupted_builds(shop);

  // Under other rules, a row may give other entries than those stored.
  const auto is_outdated = [](const Index& index) { return index.rules != index.layout->rules(); };
  const std::shared_ptr<const Tables> tables = shop.catalog.tables();
  for (const auto& [id, table] : tables->by_id()) {
    for (const Index& index : table->indexes) {
      // Users cannot rebuild the expiry index, so a build of it that failed is tried again.
      const bool is_owed = index.state == IndexState::disabled && index.layout->is_for_expiry();
      if ((index.state == IndexState::disabled && !is_owed) || table->is_predecessor(index))
        continue;
      const Index* const predecessor = table->predecessor_of(index);
      if (!is_owed && !is_outdated(index) && (predecessor == nullptr || !is_outdated(*predecessor)))
        continue;
      // These keep a predecessor, whose entries writers could neither find nor trust.
      if (index.layout->spec().unique || index.state == IndexState::inactive ||
          predecessor != nullptr) {
        // A failure shows in the index's state.
        std::ignore = engine::guarded([&] { refresh_index(shop, *table->locks, index.id(), {}); });
        continue;
      }
      shop.alterer.define(*table->locks, [&](TableState& state) {
        renew_index(state, index.id(), shop.catalog.new_id(), /*keep_inactive=*/true);
      });
    }
  }
}

}  // namespace regiondb::region
