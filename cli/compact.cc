#include "cli/command.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

Exit run_compact(const Arguments& arguments) {
  const std::unique_ptr<Backend> store = reach_store(arguments);
  const std::string table =
      arguments.has("TABLE") ? store->table(arguments["TABLE"]).value().name : "";
  ProgressBar bar("compacting");
  const std::uint64_t swept = store->compact({.table = table, .job = bar.job()});
  bar.clear();
  print(fmt::format("compacted {}; swept {}\n",
                    table.empty() ? "the store" : "table " + printable(table),
                    counted(swept, "expired row")));
  return Exit::done;
}

const Registration compact_command({
    .name = "compact",
    .summary = "Sweep expired rows, and return dead space to the disk",
    .positionals = {{"STORE"}, {"TABLE", false}},
    .options = {set_option},
    .example = "regiondb compact metrics.db samples",
    .run = run_compact,
});

}  // namespace

}  // namespace regiondb::cli
