#pragma once

#include <functional>

#include "region/api/core.h"

namespace regiondb::region {

/// Shows `tend` each table in turn, round after round, until it returns false for all. A table
/// that fails is left out from then on, and the first failure is thrown at the end.
void tend_tables(Core& core, const Job& job, const std::function<bool(const TableState&)>& tend);

}  // namespace regiondb::region
