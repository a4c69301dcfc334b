#include <unistd.h>

#include <mutex>
#include <thread>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/file.h"
#include "cli/held_signals.h"
#include "cli/new_store.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/text.h"
#include "cli/sql/runner.h"
#include "cli/sql/script_file.h"
#include "cli/sql/shell.h"
#include "cli/tenant.h"

namespace regiondb::cli {
namespace {

/// Builds that failed in the background, where no statement could report them.
class FailedBuilds {
 public:
  void hear(const Event& event) {
    if (event.kind != Event::Kind::build || !event.error) return;
    if (std::this_thread::get_id() == statement_thread_) return;
    const std::scoped_lock lock(mutex_);
    indexes_.emplace(event.table, event.index);
  }

  /// Tells of those whose index is still disabled for it. False if there is none.
  bool report(Backend& store) {
    const std::scoped_lock lock(mutex_);
    indexes_.merge(store.unheard_builds());
    if (indexes_.empty()) return false;
    bool any = false;
    for (const Schema& schema : store.schemas()) {
      for (const IndexInfo& index : schema.indexes) {
        if (index.state != IndexState::disabled || index.failure.empty()) continue;
        if (!indexes_.contains({schema.table.name, index.spec.name})) continue;
        tell_error(fmt::format("the build of index {} on {} failed, and left it DISABLED: {}",
                               index.spec.name, schema.table.name, index.failure));
        any = true;
      }
    }
    return any;
  }

 private:
  std::thread::id statement_thread_ = std::this_thread::get_id();
  std::mutex mutex_;
  IndexNames indexes_;
};

Format chosen_format(const Arguments& arguments) {
  const auto name = arguments.choice("format", {"table", "csv", "jsonl", "json"});
  if (name == "csv") return Format::csv;
  if (name == "jsonl") return Format::jsonl;
  return name == "json" ? Format::json : Format::table;
}

/// Runs `start`, and then whatever more comes from `input`.
void run_script(Runner& runner, std::string start, std::optional<File>& input) {
  Script script;
  std::string text = std::move(start);
  do {
    script.append(text);
    if (!runner.run(script)) return;
    text = input ? input->read() : "";
  } while (!text.empty());
  script.finish();
  runner.run(script);
}

void finish_background_work(Backend& store, const HeldSignals& ctrl_c) {
  std::stop_source stop;
  const std::jthread watcher = ctrl_c.watch([&](int) { stop.request_stop(); });
  ProgressBar bar("finishing background work");
  JobOptions job = bar.job();
  job.stop = stop.get_token();
  try {
    store.wait_for_background_work(job);
  } catch (const Exception&) {
    if (!stop.stop_requested()) throw;
  }
}

Exit run_sql(const Arguments& arguments) {
  const Format format = chosen_format(arguments);
  const std::optional<std::string> sql = arguments.text("command");
  if (sql && arguments.has("FILE")) fail_usage("give FILE or -c, not both");
  const bool interactive = !sql && !arguments.has("FILE") && isatty(STDIN_FILENO) != 0;
  const HeldSignals ctrl_c(interactive ? std::vector{SIGINT} : std::vector<int>());
  std::optional<File> input;
  if (!sql && !interactive) input = File::open(arguments.text("FILE").value_or("-"));

  const SessionOptions session{.tenant = arguments.text(tenant_option.name),
                               .time_limit = std::chrono::milliseconds(
                                   arguments.number("time-limit", 0, INT64_MAX).value_or(0))};
  FailedBuilds failed_builds;
  const auto listener = [&](const Event& event) { failed_builds.hear(event); };
  bool failed = false;
  with_backend(arguments, store_options(arguments, {.listener = listener}), [&](Backend& store) {
    Runner runner(store, session, format, arguments.has("keep-going"));
    if (interactive) {
      const std::jthread watcher = ctrl_c.watch([&](int) { runner.cancel(); });
      run_shell(store, arguments.has(tenant_option.name), runner);
    } else {
      run_script(runner, sql ? *sql : read_start(*input), input);
    }

    const bool left_open = !runner.finish();
    finish_background_work(store, ctrl_c);
    failed = failed_builds.report(store) || left_open || (runner.any_failed() && !interactive);
    if (!failed) store.finish_trace();
    return !runner.any_failed();
  });
  return failed ? Exit::failed : Exit::done;
}

const Registration sql_command({
    .name = "sql",
    .summary = "Run SQL from a file, from standard input or at a prompt",
    .positionals = {{"STORE"}, {"FILE", false}},
    .options = {{"command", "SQL", "run these statements", 'c'},
                {"format", "NAME", "table (the default), csv, jsonl or json"},
                {"keep-going", "", "go on after a statement fails"},
                {"time-limit", "MS", "cancel a query or write that takes longer"},
                tenant_option,
                set_option},
    .example =
        "regiondb sql shop.db -c 'CREATE TABLE orders (id BIGINT PRIMARY KEY, city VARCHAR)'\n"
        "regiondb sql shop.db --format csv -c \"SELECT * FROM orders WHERE city = 'Oslo'\"",
    .run = run_sql,
});

}  // namespace
}  // namespace regiondb::cli
