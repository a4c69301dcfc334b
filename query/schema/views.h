#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/context.h"
#include "query/syntax/definition.h"

namespace regiondb::query {

struct Planning;

struct StoredView {
  std::string name{};
  /// Empty to take the query's names.
  std::vector<std::string> columns{};
  /// The text of its query.
  std::string sql{};
  /// The one in use when it was made, in which the query's names are sought. Empty for none.
  std::string schema{};
};

/// The view that the name means, if it means one.
std::optional<StoredView> find_view(const Name& name, Context& context);
/// Fails instead.
StoredView view_named(const Name& name, Context& context);

void create_view(const CreateView& create, Planning& planning);
void drop_view(const DropView& drop, Context& context);

}  // namespace regiondb::query
