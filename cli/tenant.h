#pragma once

#include <optional>

#include "cli/command.h"
#include "cli/failure.h"
#include "regiondb/schema.h"

namespace regiondb::cli {

inline constexpr Option tenant_option{
    .name = "tenant",
    .value = "ID",
    .help = "see only this tenant's rows of multi-tenant tables, without the tenant column"};

/// The column that `--tenant` hides, and the value that it has in every row.
struct Tenant {
  std::size_t column = 0;
  Value id{};
};

/// Empty without `--tenant`, and for a table that all tenants share.
inline std::optional<Tenant> tenant_of(const Arguments& arguments, const TableSpec& table) {
  if (!arguments.has(tenant_option.name) || !table.multi_tenant) return std::nullopt;
  const std::size_t column = table.find_column(table.key.front().name).value();
  Result<Value> id = Value::parse(arguments[tenant_option.name], table.columns[column].type);
  if (!id.ok()) fail(id.error().code, "--tenant: {}", id.error().message);
  return Tenant{column, std::move(id).value()};
}

/// The column that a CSV file of the table does not have: the tenant's, or a hidden key.
inline std::optional<std::size_t> hidden_column(const TableSpec& table,
                                                const std::optional<Tenant>& tenant) {
  return tenant || table.hides_key ? table.find_column(table.key.front().name) : std::nullopt;
}

}  // namespace regiondb::cli
