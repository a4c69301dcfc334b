#pragma once

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// As Store's function.
VerifyReport verify(const Workshop& shop, const VerifyOptions& options);

}  // namespace regiondb::region
