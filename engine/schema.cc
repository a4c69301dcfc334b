#include "regiondb/schema.h"

#include "engine/failure.h"
#include "engine/names.h"
#include "regiondb/row.h"

namespace regiondb {
namespace {

std::optional<std::size_t> position_by_name(std::span<const Column> columns,
                                            std::string_view name) {
  // Most callers spell a name as it was declared, which is much the quicker test.
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name) return i;
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (engine::same_name(columns[i].name, name)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> TableSpec::find_column(std::string_view column_name) const {
  return position_by_name(columns, column_name);
}

void TableSpec::add_hidden_key() {
  identity_column = "ROW_ID()";
  columns.insert(columns.begin(), {identity_column, Type::bigint()});
  key = {identity_column};
  hides_key = true;
}

std::size_t Row::position_of(std::string_view name) const {
  if (const auto position = position_by_name(columns(), name)) return *position;
  std::vector<std::string> known;
  for (const Column& column : columns()) known.push_back(column.name);
  engine::fail(ErrorCode::not_found, "the row has no column named {}{}", name,
               engine::suggestion(name, known));
}

std::size_t Row::checked(Int128 position) const {
  if (position < 0 || position >= std::ssize(values_)) {
    engine::fail(ErrorCode::not_found, "the row has no column at position {}: it has {}, from 0",
                 position, values_.size());
  }
  return static_cast<std::size_t>(position);
}

const IndexInfo* Schema::find_index(std::string_view index_name) const {
  for (const IndexInfo& index : indexes) {
    if (engine::same_name(index.spec.name, index_name)) return &index;
  }
  return nullptr;
}

std::string_view to_string(IndexState state) {
  switch (state) {
    case IndexState::building:
      return "BUILDING";
    case IndexState::active:
      return "ACTIVE";
    case IndexState::inactive:
      return "INACTIVE";
    case IndexState::disabled:
      return "DISABLED";
  }
  return "UNKNOWN";
}

}  // namespace regiondb
