#include "cli/files/load.h"

#include <algorithm>

#include "cli/backend/local.h"
#include "cli/failure.h"
#include "cli/files/csv/csv_sheet.h"
#include "cli/files/layout.h"
#include "cli/files/staging.h"

namespace regiondb::cli {

void load_csv(const Table& table, const std::string& path, const JobOptions& job) {
  CsvSheet sheet(std::make_unique<Source>(File::open(path), std::nullopt), {});
  const TableSpec spec = table.schema().value()->table;
  Layout layout = Layout::of_table(sheet, spec, {}, {}, /*skip_unknown=*/false);
  std::vector<std::string> names(layout.columns().size());
  std::ranges::transform(layout.columns(), names.begin(), &Column::name);
  Staging staging(local_load(table, names), spec, names);
  const auto convert = [&](const Record& row) -> std::optional<GivenRow> {
    if (job.stop.stop_requested()) fail(ErrorCode::cancelled, "the load was stopped");
    if (layout.is_empty(row)) return std::nullopt;
    return layout.read(row);
  };
  staging.add_rows(sheet, convert, [](const Record& /*row*/, const std::string& why) {
    fail(ErrorCode::invalid_argument, "{}", why);
  });
  staging.store(job);
}

}  // namespace regiondb::cli
