#pragma once

// A schema is what stands before the dot in a name. It exists if it was created, or if some name
// has it.

#include <string>
#include <vector>

#include "query/session_state.h"
#include "query/syntax/definition.h"

namespace regiondb::query {

/// In the order of their folded names.
std::vector<std::string> schemas_of(const Store& store);

void create_schema(const CreateSchema& create, const Store& store);
void drop_schema(const DropSchema& drop, SessionState& session);
/// An empty name stands for none.
void use_schema(const Name& schema, SessionState& session);

}  // namespace regiondb::query
