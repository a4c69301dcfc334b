#include "cli/simulate/trace/layout_run.h"

#include <algorithm>
#include <chrono>

#include "cli/failure.h"
#include "cli/files/load.h"
#include "cli/sql/script_file.h"

namespace regiondb::cli::simulate {
namespace {

void add_counters(ScanCounters& sum, const ScanCounters& more) {
  sum.regions_sought += more.regions_sought;
  sum.regions_skipped += more.regions_skipped;
  sum.entries_read += more.entries_read;
  sum.rows_read += more.rows_read;
}

/// Only the counts of rows and bytes written.
Statistics written_since(const Statistics& start, const Statistics& now) {
  const auto since = [&](DiskBytes Statistics::* what) {
    const DiskBytes& from = start.*what;
    const DiskBytes& to = now.*what;
    return DiskBytes{to.log - from.log, to.flush - from.flush, to.compaction - from.compaction,
                     to.ingestion - from.ingestion};
  };
  return {.rows_written = now.rows_written - start.rows_written,
          .row_bytes_written = now.row_bytes_written - start.row_bytes_written,
          .entries_written = now.entries_written - start.entries_written,
          .rows = since(&Statistics::rows),
          .entries = since(&Statistics::entries),
          .other = since(&Statistics::other),
          .spilled_bytes = now.spilled_bytes - start.spilled_bytes};
}

StoreOptions with_listener(StoreOptions options, std::function<void(const Event&)> listener) {
  options.listener = std::move(listener);
  return options;
}

}  // namespace

LayoutRun::LayoutRun(Variant variant, const std::filesystem::path& directory, StoreOptions options,
                     const JobOptions& job)
    : variant_(std::move(variant)),
      job_{.stop = job.stop},
      store_(Store::open(directory, with_listener(std::move(options),
                                                  [this](const Event& event) {
                                                    rewrites_.hear(event);
                                                    if (event.kind == Event::Kind::split)
                                                      split_bytes_ += event.bytes_written;
                                                    if (event.kind == Event::Kind::merge)
                                                      merge_bytes_ += event.bytes_written;
                                                  }))
                 .value()),
      figures_{.value = variant_.value} {}

void LayoutRun::hear(const TableRead& read) {
  add_counters(counters_, read.counters);
  scanned_whole_ |= read.is_whole;
  if (!read.index.empty()) indexes_read_.emplace(read.table, read.index);
}

Answer LayoutRun::execute(const TracedStatement& statement, const std::string& sql) try {
  if (!session_ || (statement.tenant != tenant_ && !session_->in_transaction())) {
    tenant_ = statement.tenant;
    session_.emplace(store_,
                     SessionOptions{.tenant = tenant_,
                                    .on_read = [this](const TableRead& read) { hear(read); }});
  }
  const std::stop_callback cancel(job_.stop, [this] { session_->cancel(); });
  Reply reply = session_->execute(sql).value();
  Answer answer{.rows = reply.changed()};
  for (const Row& row : reply) answer.add(row);
  return answer;
} catch (const Exception& failure) {
  throw Exception(placed_in_script(failure.error(), statement.piece));
}

void LayoutRun::set_up(const TracedStatement& statement) {
  const std::optional<std::string> sql = variant_.apply(statement.piece.sql, statement.code);
  has_left_out_index_ |= !sql;
  if (sql) execute(statement, *sql);
}

void LayoutRun::load(const std::string& table, const std::string& file) {
  load_csv(store_.table(table).value(), file, job_);
}

void LayoutRun::start_measuring() {
  if (session_ && session_->in_transaction())
    fail(ErrorCode::invalid_argument, "the set-up ends inside a transaction");
  store_.wait_for_background_work(job_).value();
  for (const Table& table : store_.tables()) {
    for (const auto schema = table.schema().value(); const IndexInfo& index : schema->indexes) {
      if (!index.failure.empty())
        fail(ErrorCode::constraint, "the set-up could not build index {}: {}", index.spec.name,
             index.failure);
    }
  }
  store_.flush().value();
  store_.settle(job_).value();
  at_start_ = store_.statistics();
  indexes_at_start_ = index_figures();
  rewrites_.take();
  split_bytes_ = merge_bytes_ = 0;
  heat_.emplace(store_);
}

Answer LayoutRun::run(const TracedStatement& statement, std::size_t shape) {
  if (shape >= figures_.shapes.size()) figures_.shapes.resize(shape + 1);
  const std::optional<std::string> sql = variant_.apply(statement.piece.sql, statement.code);
  has_left_out_index_ |= !sql;
  if (!sql) return {};

  counters_ = {};
  scanned_whole_ = false;
  indexes_read_.clear();
  ShapeFigures& figures = figures_.shapes[shape];
  Answer answer{.failed = true};
  const auto start = std::chrono::steady_clock::now();
  try {
    answer = execute(statement, *sql);
  } catch (const Exception& failure) {
    // These are not the statement's fault.
    const ErrorCode code = failure.error().code;
    if (code == ErrorCode::io || code == ErrorCode::corruption || job_.stop.stop_requested()) throw;
    ++figures.failures;
    note_failure(failure.error());
  }
  const std::chrono::nanoseconds duration = std::chrono::steady_clock::now() - start;

  figures_.durations.add(duration);
  figures.durations.add(duration);
  figures.seconds += std::chrono::duration<double>(duration).count();
  add_counters(figures.counters, counters_);
  figures.whole_scans += scanned_whole_ ? 1 : 0;
  for (const IndexName& index : indexes_read_) ++figures.index_uses[index];
  return answer;
}

void LayoutRun::note_failure(const Error& error) {
  if (++figures_.failure_count <= RunFigures::most_failures_shown)
    figures_.failures.push_back({error.line, error.message});
}

void LayoutRun::end_window() {
  heat_->end_window();
  store_.wait_for_background_work(job_).value();
  heat_->end_window();
}

std::vector<IndexFigures> LayoutRun::index_figures() const {
  std::vector<IndexFigures> all;
  for (const Table& table : store_.tables()) {
    const auto schema = table.schema().value();
    for (const IndexStatistics& cost : table.index_statistics().value()) {
      const IndexSpec& spec = schema->find_index(cost.name)->spec;
      all.push_back({{table.name(), spec.name}, spec.kind, spec.unique, cost});
    }
  }
  return all;
}

RunFigures LayoutRun::finish() {
  if (session_ && session_->in_transaction())
    note_failure(
        {ErrorCode::invalid_argument, "the trace ends inside a transaction, which is rolled back"});
  session_.reset();
  end_window();
  store_.flush().value();
  store_.settle(job_).value();

  figures_.statistics = written_since(at_start_, store_.statistics());
  figures_.rewrites = rewrites_.take();
  figures_.split_bytes = split_bytes_;
  figures_.merge_bytes = merge_bytes_;
  figures_.shares = heat_->shares();
  figures_.peak_regions = heat_->peak_regions();
  figures_.end_regions = heat_->regions();
  figures_.indexes = index_figures();
  for (IndexFigures& index : figures_.indexes) {
    for (const ShapeFigures& shape : figures_.shapes) {
      if (const auto uses = shape.index_uses.find(index.name); uses != shape.index_uses.end())
        index.uses += uses->second;
    }
    // One that the trace has rebuilt counts anew.
    const auto start = std::ranges::find(indexes_at_start_, index.name, &IndexFigures::name);
    if (start == indexes_at_start_.end() || start->cost.bytes_written > index.cost.bytes_written ||
        start->cost.entries_written > index.cost.entries_written)
      continue;
    index.cost.entries_written -= start->cost.entries_written;
    index.cost.bytes_written -= start->cost.bytes_written;
  }
  figures_.verified = store_.verify({.job = job_}).value();
  if (!figures_.verified.sound()) {
    fail(ErrorCode::corruption, "verify found problems ({} in all), first: {}",
         figures_.verified.problem_count, figures_.verified.problems.at(0));
  }
  return std::move(figures_);
}

}  // namespace regiondb::cli::simulate
