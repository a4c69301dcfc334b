#pragma once

// The whole API. Start with Store and Table, or with Session for SQL.

#include "regiondb/feed.h"         // IWYU pragma: export
#include "regiondb/feed_text.h"    // IWYU pragma: export
#include "regiondb/limits.h"       // IWYU pragma: export
#include "regiondb/session.h"      // IWYU pragma: export
#include "regiondb/store.h"        // IWYU pragma: export
#include "regiondb/transaction.h"  // IWYU pragma: export
