#pragma once

#include "query/context.h"
#include "query/syntax/definition.h"

namespace regiondb::query {

struct Planning;

/// Makes a volatile `callback` of a `sequence_value`.
NodePtr bind_sequence_value(const Node& node, Context& context);

void create_sequence(const CreateSequence& create, Planning& planning);
void drop_sequence(const DropSequence& drop, const Context& context);

}  // namespace regiondb::query
