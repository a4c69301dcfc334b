#include "cli/command.h"
#include "cli/feed/bulk.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/csv.h"
#include "cli/output/json.h"
#include "cli/output/progress_bar.h"
#include "cli/tenant.h"

namespace regiondb::cli {
namespace {

/// Prints the header at once.
std::function<void(const Row&)> csv_row_printer(const TableSpec& table,
                                                const std::optional<Tenant>& tenant,
                                                CsvStyle style) {
  const auto print_values = [hidden = hidden_column(table, tenant),
                             style](std::span<const Value> values) {
    if (!hidden) return print(csv_row(values, style));
    std::vector<Value> shown(values.begin(), values.end());
    shown.erase(shown.begin() + static_cast<std::ptrdiff_t>(*hidden));
    print(csv_row(shown, style));
  };
  print_values(column_names(table.columns));
  return [print_values](const Row& row) { print_values(row.values()); };
}

std::function<void(const Row&)> json_row_printer(const TableSpec& table,
                                                 const std::optional<Tenant>& tenant) {
  JsonLineWriter writer;
  const std::optional<std::size_t> hidden = hidden_column(table, tenant);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (i != hidden) writer.add_member(table.columns[i].name, i);
  }
  return [writer](const Row& row) { print(writer.line(row.values())); };
}

Exit run_export(const Arguments& arguments) {
  const auto format = arguments.choice("format", {"csv", "jsonl", "bulk"});
  const bool bulk = format == "bulk";
  const bool json = format == "jsonl";
  if (json && arguments.has("spreadsheet")) fail_usage("--spreadsheet is for CSV, not JSON Lines");
  if (bulk && (arguments.has("spreadsheet") || arguments.has(tenant_option.name))) {
    fail_usage("--format bulk takes neither --spreadsheet nor --tenant");
  }
  const CsvStyle style = arguments.has("spreadsheet") ? CsvStyle::spreadsheet : CsvStyle::exact;
  const std::unique_ptr<Backend> store = reach_store(arguments);
  store->hold_snapshot();
  const TableSpec spec = store->table(arguments["TABLE"]).value();
  if (spec.is_internal && arguments.has(tenant_option.name))
    fail(ErrorCode::refused, "table {} is regiondb's own", spec.name);
  const std::optional<Tenant> tenant = tenant_of(arguments, spec);
  const auto print_row = bulk   ? bulk_row_printer(spec, store->feed_position())
                         : json ? json_row_printer(spec, tenant)
                                : csv_row_printer(spec, tenant, style);

  const Key prefix = tenant ? Key{tenant->id} : Key();
  const auto expected_rows = static_cast<double>(store->estimate(spec.name, prefix) + 1);
  ProgressBar bar = ProgressBar::beside_results("exporting");
  double rows = 0;
  store->scan(spec.name, prefix, [&](const Row& row) {
    print_row(row);
    bar.show(++rows / expected_rows);
  });
  return Exit::done;
}

const Registration export_command({
    .name = "export",
    .summary = "Write a table as CSV or JSON Lines that import reads back to the same rows",
    .positionals = {{"STORE"}, {"TABLE"}},
    .options =
        {{"format", "FORMAT",
          "csv (the default), jsonl, or bulk for the _bulk API of OpenSearch and Elasticsearch"},
         {"spreadsheet", "",
          "put an apostrophe before text that a spreadsheet would run as a formula"},
         tenant_option,
         set_option},
    .example = "regiondb export shop.db orders > orders.csv",
    .run = run_export,
});

}  // namespace
}  // namespace regiondb::cli
