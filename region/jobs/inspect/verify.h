#pragma once

#include "region/api/core.h"

namespace regiondb::region {

/// As Store's function.
VerifyReport verify(Core& core, const VerifyOptions& options);

}  // namespace regiondb::region
