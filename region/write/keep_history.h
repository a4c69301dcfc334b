#pragma once

#include "region/write/row_edits.h"

namespace regiondb::region {

/// Adds to `batch` what an edit does to its row's earlier states. The row is locked.
void keep_history(const Storage& storage, Storage::Read read, const RowEdit& row, bool was_damaged,
                  Timestamp now, Storage::Batch& batch);

}  // namespace regiondb::region
