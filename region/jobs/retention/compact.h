#pragma once

#include <string_view>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// As `Store::compact` with options. No name means all tables.
std::uint64_t compact(const Workshop& shop, std::string_view table_name, const Job& job);

}  // namespace regiondb::region
