#include "query/statements/explain.h"

#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

void analyze_run(Plan& plan, Context& context, Lines& lines) {
  Outcome outcome = plan.run(context);
  std::uint64_t returned = 0;
  while (outcome.rows && outcome.rows->next() != nullptr) ++returned;
  outcome.rows.reset();
  const ScanCounters& counters = context.counters;
  if (!context.tenant()) {
    lines.push_back(fmt::format("regions sought: {}", counters.regions_sought));
    lines.push_back(fmt::format("regions skipped: {}", counters.regions_skipped));
  }
  lines.push_back(fmt::format("entries read: {}", counters.entries_read));
  lines.push_back(fmt::format("rows fetched: {}", counters.rows_read));
  lines.push_back(outcome.columns ? fmt::format("rows returned: {}", returned)
                                  : fmt::format("rows changed: {}", outcome.changed));
}

}  // namespace

Outcome run_explain(Plan& plan, const Planning& planning, bool analyze,
                    std::chrono::steady_clock::time_point started) {
  using Clock = std::chrono::steady_clock;
  Context& context = planning.context;
  const Clock::duration planning_time = Clock::now() - started;
  Lines lines;
  for (const auto& [heading, subquery] : planning.subqueries) {
    explain_under(heading, lines, [&, &root = *subquery] { root.explain(context, {}, lines); });
  }
  plan.explain(context, lines);
  if (analyze) {
    started = Clock::now() - planning_time;
    analyze_run(plan, context, lines);
    const std::chrono::duration<double, std::milli> time = Clock::now() - started;
    lines.push_back(fmt::format("time: {:.3f} ms", time.count()));
  }
  std::vector<Key> rows;
  for (std::string& line : lines) rows.push_back({std::move(line)});
  return listed_outcome(explain_columns(), std::move(rows));
}

}  // namespace regiondb::query
