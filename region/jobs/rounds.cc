#include "region/jobs/rounds.h"

#include <set>

namespace regiondb::region {

void tend_tables(const Catalog& catalog, const Job& job,
                 const std::function<bool(const TableState&)>& tend) {
  std::set<std::uint64_t> failed;
  std::optional<Error> first_failure;
  for (bool acted = true; acted;) {
    acted = false;
    const std::shared_ptr<const Tables> tables = catalog.known_tables();
    for (const auto& [id, table] : tables->by_id()) {
      job.check();
      if (failed.contains(id)) continue;
      const Result<bool> outcome = engine::guarded([&] { return tend(*table); });
      if (outcome.ok()) {
        acted |= outcome.value();
        continue;
      }
      failed.insert(id);
      const bool was_dropped = outcome.error().code == ErrorCode::not_found;
      if (!was_dropped && !first_failure) first_failure = outcome.error();
    }
  }
  if (first_failure) throw Exception(*first_failure);
}

}  // namespace regiondb::region
