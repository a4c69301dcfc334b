#pragma once

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// As `Table::edit_retention`. A follower gives its mandate and its leader's time.
void edit_retention(const Workshop& shop, TableLocks& table,
                    const std::function<void(Retention&)>& edit, const Job& job,
                    const Mandate& mandate = {}, std::optional<Timestamp> leaders_time = {});

}  // namespace regiondb::region
