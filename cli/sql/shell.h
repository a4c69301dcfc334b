#pragma once

#include "cli/sql/runner.h"
#include "regiondb/store.h"

namespace regiondb::cli {

/// Prompts for statements until the user leaves.
void run_shell(const Store& store, bool as_tenant, Runner& runner);

}  // namespace regiondb::cli
