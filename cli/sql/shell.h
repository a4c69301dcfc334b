#pragma once

#include "cli/sql/runner.h"

namespace regiondb::cli {

/// Prompts for statements until the user leaves.
void run_shell(Backend& store, bool as_tenant, Runner& runner);

}  // namespace regiondb::cli
