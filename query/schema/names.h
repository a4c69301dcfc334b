#pragma once

// What a name means under USE: the table or view of that name in the schema, if there is one, and
// else the one that has no schema. Tables and views share their names.

#include <optional>
#include <string>
#include <string_view>

#include "query/context.h"
#include "query/syntax/select.h"

namespace regiondb::query {

/// `schema.name`, unless the name has a schema or `schema` is empty. CREATE gives this name.
std::string in_schema(std::string_view name, std::string_view schema);
/// Whether a table or a view has this whole name now.
bool is_taken(std::string_view name, const Store& store);
/// The whole name of the table or view that is meant, if any is.
std::string meant_name(const Name& name, const Context& context);

/// Empty if the name means a view, or nothing.
std::optional<Table> find_table(const Name& name, const Context& context);
/// Fails instead, saying that it is a view or suggesting another name.
Table table_named(const Name& name, const Context& context);

}  // namespace regiondb::query
