#include "region/api/handles.h"

namespace regiondb::region {

std::shared_ptr<const View> view_for(const TableHandle& table,
                                     const std::optional<Snapshot>& snapshot) {
  if (!snapshot) return Handles::new_view(table.core);
  const std::shared_ptr<const View>& view = Handles::view_of(*snapshot);
  if (view->owner != table.core) {
    engine::fail(ErrorCode::invalid_argument, "the snapshot is not of the store that has table {}",
                 table.locks->name);
  }
  return view;
}

}  // namespace regiondb::region
