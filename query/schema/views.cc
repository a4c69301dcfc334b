#include "query/schema/views.h"

namespace regiondb::query {

std::optional<StoredView> find_view(const Name& /*name*/, Context& /*context*/) { return {}; }

}  // namespace regiondb::query
