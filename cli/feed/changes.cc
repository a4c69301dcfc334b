#include "cli/command.h"
#include "cli/failure.h"
#include "cli/feed/bulk.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "regiondb/feed_text.h"

namespace regiondb::cli {
namespace {

std::optional<FeedPosition> position_option(const Arguments& arguments, std::string_view name) {
  if (!arguments.has(name)) return std::nullopt;
  const Result<FeedPosition> position = FeedPosition::parse(arguments[name]);
  if (!position.ok()) fail_usage("--{}: {}", name, position.error().message);
  return position.value();
}

/// Empty for all tables.
std::optional<std::string> chosen_table(Backend& store, const Arguments& arguments) {
  if (!arguments.has("table")) return std::nullopt;
  const TableSpec table = store.table(arguments["table"]).value();
  if (!table.change_feed) {
    fail(ErrorCode::invalid_argument, "table {} has no feed; set its option CHANGE_FEED=true",
         table.name);
  }
  return table.name;
}

void print_changes(Backend& store, const std::optional<FeedPosition>& after, bool follow, bool bulk,
                   const std::optional<std::string>& table) {
  ProgressBar bar = ProgressBar::beside_results("reading the feed");
  const std::uint64_t last = store.feed_position().sequence;
  double done = 0;
  store.changes(after, follow, [&](const ChangeBatch& batch) {
    bulk ? print_bulk_changes(batch, table) : print(to_json_line(batch));
    if (follow) return flush_output();
    ++done;
    bar.show(done / (done + static_cast<double>(last - std::min(last, batch.position.sequence))));
  });
  if (follow) tell("note: the store is not being served, so no more changes can come");
}

Exit run_changes(const Arguments& arguments) {
  const bool bulk = arguments.choice("format", {"jsonl", "bulk"}) == "bulk";
  const std::optional<FeedPosition> after = position_option(arguments, "after");
  const std::optional<FeedPosition> trim = position_option(arguments, "trim");
  const bool only_position = arguments.has("position");
  const bool follow = arguments.has("follow");
  if ((trim && only_position) ||
      ((trim || only_position) && (after || follow || arguments.has("format")))) {
    fail_usage("--trim and --position print no changes, so each stands alone");
  }
  if (arguments.has("table") && !bulk) fail_usage("--table needs --format bulk");

  const std::unique_ptr<Backend> store = reach_store(arguments);
  if (only_position) {
    print(store->feed_position().to_string() + '\n');
  } else if (trim) {
    store->trim_feed(*trim);
    store->wait_for_background_work({});
  } else {
    print_changes(*store, after, follow, bulk, chosen_table(*store, arguments));
  }
  return Exit::done;
}

const Registration changes_command({
    .name = "changes",
    .summary = "Print the change feed, one batch a line",
    .positionals = {{"STORE"}},
    .options = {{"after", "POSITION", "start after this position, and not at the oldest change"},
                {"follow", "",
                 "keep printing changes as they come, while the store is being served"},
                {"format", "FORMAT",
                 "jsonl (the default), or bulk for the _bulk API of OpenSearch and Elasticsearch"},
                {"table", "TABLE", "with --format bulk, only this table's changes"},
                {"position", "", "print only the position of the latest change"},
                {"trim", "POSITION", "drop the changes up to this position"},
                set_option},
    .example = "regiondb changes shop.db --after 5f0c3a9e1b7d2468-42",
    .run = run_changes,
});

}  // namespace
}  // namespace regiondb::cli
