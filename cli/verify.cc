#include <fmt/format.h>

#include "cli/command.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

std::string verdict(const VerifyReport& report, bool repaired) {
  if (report.problem_count == 0) return "no problems";
  const std::string problems = counted(report.problem_count, "problem");
  if (!repaired) return problems + "; --repair rebuilds what is wrong";
  return fmt::format("{}, {} left after the repair", problems, report.problems_left);
}

Exit run_verify(const Arguments& arguments) {
  const std::unique_ptr<Backend> store = reach_store(arguments);
  const bool repair = arguments.has("repair");
  ProgressBar bar("verifying");
  const VerifyReport report = store->verify({.repair = repair, .job = bar.job()});
  bar.clear();

  for (const std::string& problem : report.problems) print("problem: " + printable(problem) + '\n');
  if (report.problem_count > report.problems.size()) {
    print(fmt::format("and {} more\n", report.problem_count - report.problems.size()));
  }
  for (const std::string& done : report.repairs) print("repair: " + printable(done) + '\n');
  print(fmt::format(
      "checked {}, {} and {}: {}\n", counted(report.tables, "table"), counted(report.rows, "row"),
      counted(report.entries, "index entry", "index entries"), verdict(report, repair)));
  return report.sound() ? Exit::done : Exit::failed;
}

const Registration verify_command({
    .name = "verify",
    .summary = "Check that every index holds exactly what its rows call for",
    .positionals = {{"STORE"}},
    .options = {{"repair", "", "rebuild the indexes that are wrong, and remove stray keys"},
                set_option},
    .example = "regiondb verify shop.db",
    .run = run_verify,
});

}  // namespace
}  // namespace regiondb::cli
