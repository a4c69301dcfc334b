#pragma once

#include <functional>

#include "region/catalog/catalog.h"

namespace regiondb::region {

/// Shows `tend` each table in turn, round after round, until it returns false for all. A table
/// that fails is left out from then on, and the first failure is thrown at the end.
void tend_tables(const Catalog& catalog, const Job& job,
                 const std::function<bool(const TableState&)>& tend);

}  // namespace regiondb::region
