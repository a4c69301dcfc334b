#include <fmt/format.h>

#include "cli/command.h"
#include "cli/open_store.h"
#include "cli/output/console.h"

namespace regiondb::cli {
namespace {

Exit run_backup(const Arguments& arguments) {
  const FeedPosition position = reach_store(arguments)->backup(arguments["DEST"]);
  print(fmt::format("backed up at position {}\n", position.to_string()));
  return Exit::done;
}

const Registration backup_command({
    .name = "backup",
    .summary = "Make a consistent copy that opens as a store",
    .positionals = {{"STORE"}, {"DEST"}},
    .options = {set_option},
    .example = "regiondb backup shop.db monday.db",
    .run = run_backup,
});

}  // namespace
}  // namespace regiondb::cli
