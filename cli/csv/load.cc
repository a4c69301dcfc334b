#include "cli/csv/load.h"

#include <algorithm>

#include "cli/csv/layout.h"
#include "cli/csv/staging.h"
#include "cli/failure.h"

namespace regiondb::cli {

void load_csv(const Table& table, const std::string& path, const JobOptions& job) {
  Sheet sheet(File::open(path), {});
  Layout layout =
      Layout::of_table(sheet, table.schema().value()->table, {}, {}, /*skip_unknown=*/false);
  std::vector<std::string> names(layout.columns().size());
  std::ranges::transform(layout.columns(), names.begin(), &Column::name);
  Staging staging(table, names);
  std::vector<Value> values(names.size());
  const auto add = [&](const Record& row) {
    if (job.stop.stop_requested()) fail(ErrorCode::cancelled, "the load was stopped");
    if (layout.is_empty(row)) return;
    layout.read(row, values);
    staging.add(values);
  };
  sheet.for_each_row("reading", add, [](const Record& /*row*/, const std::string& why) {
    fail(ErrorCode::invalid_argument, "{}", why);
  });
  staging.store(job);
}

}  // namespace regiondb::cli
