#include "query/schema/sequences.h"

namespace regiondb::query {

NodePtr bind_sequence_value(const Node& node, Context& /*context*/) {
  engine::fail_at(node.place, ErrorCode::unsupported, "sequences are not supported");
}

}  // namespace regiondb::query
