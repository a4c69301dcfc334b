#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/feed/change_lines.h"
#include "cli/feed/json_lines.h"
#include "cli/open_store.h"
#include "cli/output/console.h"

namespace regiondb::cli {
namespace {

struct Applied {
  std::uint64_t batches = 0;
  std::uint64_t repeats = 0;
};

Applied apply_input(const Store& store) {
  Applied applied;
  FeedPosition reached = store.feed_position().value();
  JsonLines lines(File::open("-"));
  try {
    while (const std::optional<boost::json::value> line = lines.next()) {
      const FeedPosition position = position_of_line(*line);
      // Only the next batch is sure to fit the tables as they are. The store judges any other by
      // its position alone.
      const bool is_next = position == FeedPosition{reached.history, reached.sequence + 1};
      const ChangeBatch batch = is_next ? batch_of_line(*line, store) : ChangeBatch{position};
      ++(store.apply(batch, {.sync = false}).value() ? applied.batches : applied.repeats);
      if (is_next) reached = position;
    }
  } catch (const Exception& failure) {
    fail(failure.error().code, "line {}: {}", lines.number(), failure.error().message);
  }
  store.sync().value();
  return applied;
}

Exit run_apply(const Arguments& arguments) {
  const bool promote = arguments.has("promote");
  const Store store = open_store(arguments);
  const Applied applied = promote && isatty(STDIN_FILENO) != 0 ? Applied() : apply_input(store);
  if (promote) {
    store.promote().value();
  } else {
    // A repeat, so that it becomes a follower even if there was no input.
    store.apply({store.feed_position().value()}).value();
  }
  print(fmt::format("applied {} and skipped {}; {} position {}\n",
                    counted(applied.batches, "batch", "batches"), applied.repeats,
                    promote ? "promoted at" : "now at", store.feed_position().value().to_string()));
  return Exit::done;
}

const Registration apply_command({
    .name = "apply",
    .summary = "Apply a store's changes, from standard input, to a backup of it",
    .positionals = {{"STORE"}},
    .options = {{"promote", "",
                 "then stop following, and take writes in a new history; a terminal is not read"},
                set_option},
    .example = "regiondb changes shop.db | regiondb apply replica.db\n"
               "regiondb apply replica.db --promote < /dev/null",
    .run = run_apply,
});

}  // namespace
}  // namespace regiondb::cli
