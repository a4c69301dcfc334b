#include "cli/simulate/trace/study.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <map>

#include "cli/failure.h"
#include "cli/output/text.h"
#include "cli/simulate/trace/layout_run.h"

namespace regiondb::cli::simulate {
namespace {

constexpr std::uint64_t window_statements = 200;
constexpr std::size_t most_shapes = 200;

/// Numbers the shapes as they come. Those past the limit are counted as one.
class Shapes {
 public:
  explicit Shapes(std::vector<std::string>& texts) : texts_(texts) {}

  std::size_t number_of(const Words& words) {
    std::string shape = shape_of(words);
    if (texts_.size() >= most_shapes && !numbers_.contains(fold_case(shape)))
      shape = "(all other shapes)";
    const auto [known, is_new] = numbers_.try_emplace(fold_case(shape), texts_.size());
    if (is_new) texts_.push_back(std::move(shape));
    return known->second;
  }

 private:
  std::vector<std::string>& texts_;
  std::map<std::string, std::size_t> numbers_;
};

void set_up(const Study& study, std::deque<LayoutRun>& runs) {
  TraceReader setup(study.setup);
  try {
    while (const TracedStatement* const statement = setup.next().value()) {
      for (LayoutRun& run : runs) run.set_up(*statement);
    }
  } catch (const Exception& failure) {
    fail(failure.error().code, "{}, line {}: {}", setup.name(), failure.error().line,
         failure.error().message);
  }
  for (LayoutRun& run : runs) {
    for (const auto& [table, file] : study.loads) run.load(table, file);
    run.start_measuring();
  }
}

void check_left_out_indexes(const Study& study, const std::deque<LayoutRun>& runs) {
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!study.variants[i].without_index || runs[i].has_left_out_index()) continue;
    fail(ErrorCode::not_found,
         "--vary: the set-up makes no index named {}; '-' stands for a run with all of them",
         study.variants[i].value);
  }
}

}  // namespace

StudyOutcome run_study(const Study& study, const std::filesystem::path& folder,
                       StoreOptions options, const JobOptions& job) {
  TraceReader trace(study.trace);
  Result<const TracedStatement*> next = trace.next();
  std::atomic<Timestamp> now =
      std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now());
  if (next.ok() && next.value() != nullptr) now = next.value()->time.value_or(now);
  options.clock = [&now] { return now.load(); };

  std::deque<LayoutRun> runs;
  for (const Variant& variant : study.variants)
    runs.emplace_back(variant, folder / std::to_string(runs.size()), options, job);
  set_up(study, runs);
  check_left_out_indexes(study, runs);

  StudyOutcome outcome{.varied = study.varied};
  Shapes shapes(outcome.shapes);
  std::vector<Answer> answers(runs.size());
  for (; !next.ok() || next.value() != nullptr; next = trace.next()) {
    if (job.stop.stop_requested()) fail(ErrorCode::cancelled, "the simulation was stopped");
    ++outcome.statements;
    if (!next.ok()) {
      for (LayoutRun& run : runs) run.note_failure(next.error());
      continue;
    }
    const TracedStatement& statement = *next.value();
    if (statement.time) now = *statement.time;
    const std::size_t shape = shapes.number_of(statement.words);
    for (std::size_t turn = 0; turn < runs.size(); ++turn) {
      // Each goes first as often, since that warms the processor's caches for the others.
      const std::size_t i = (turn + outcome.statements) % runs.size();
      answers[i] = runs[i].run(statement, shape);
    }
    if (runs.size() > 1) judge(statement.code, statement.piece.line, answers, outcome.agreement);
    if (outcome.statements % window_statements != 0) continue;
    for (LayoutRun& run : runs) run.end_window();
    job.progress(trace.progress());
  }
  for (LayoutRun& run : runs) outcome.runs.push_back(run.finish());
  return outcome;
}

}  // namespace regiondb::cli::simulate
