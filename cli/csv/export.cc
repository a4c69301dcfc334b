#include <unistd.h>

#include "cli/command.h"
#include "cli/feed/bulk.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/csv.h"
#include "cli/output/progress_bar.h"
#include "cli/tenant.h"

namespace regiondb::cli {
namespace {

Exit export_bulk(const Arguments& arguments) {
  if (arguments.has("spreadsheet") || arguments.has(tenant_option.name)) {
    fail_usage("--format bulk takes neither --spreadsheet nor --tenant");
  }
  const Store store = open_store(arguments);
  print_bulk_rows(store, store.table(arguments["TABLE"]).value());
  return Exit::done;
}

Exit run_export(const Arguments& arguments) {
  if (arguments.choice("format", {"csv", "bulk"}) == "bulk") return export_bulk(arguments);
  const CsvStyle style = arguments.has("spreadsheet") ? CsvStyle::spreadsheet : CsvStyle::exact;
  const Table table = open_store(arguments).table(arguments["TABLE"]).value();
  const TableSpec spec = table.schema().value()->table;
  const std::optional<Tenant> tenant = tenant_of(arguments, spec);
  const auto print_row = [&](std::span<const Value> values) {
    if (!tenant) return print(csv_row(values, style));
    std::vector<Value> shown(values.begin(), values.end());
    shown.erase(shown.begin() + static_cast<std::ptrdiff_t>(tenant->column));
    print(csv_row(shown, style));
  };

  std::vector<Value> names;
  names.reserve(spec.columns.size());
  for (const Column& column : spec.columns) names.emplace_back(column.name);
  print_row(names);

  Scan scan;
  if (tenant) scan.ranges = {Range::equal({tenant->id})};
  // Rows that go to the terminal show their own progress.
  const bool with_bar = isatty(STDOUT_FILENO) == 0;
  const auto expected_rows = static_cast<double>(table.estimate(scan).value().rows + 1);
  ProgressBar bar("exporting");
  double rows = 0;
  for (const Row& row : table.scan(scan).value()) {
    print_row(row.values());
    if (with_bar) bar.show(++rows / expected_rows);
  }
  return Exit::done;
}

const Registration export_command({
    .name = "export",
    .summary = "Write a table as CSV that import reads back to the same rows",
    .positionals = {{"STORE"}, {"TABLE"}},
    .options = {{"format", "FORMAT",
                 "csv (the default), or bulk for the _bulk API of OpenSearch and Elasticsearch"},
                {"spreadsheet", "",
                 "put an apostrophe before text that a spreadsheet would run as a formula"},
                tenant_option,
                set_option},
    .example = "regiondb export shop.db orders > orders.csv",
    .run = run_export,
});

}  // namespace
}  // namespace regiondb::cli
