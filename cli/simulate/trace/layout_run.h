#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "cli/simulate/rewrite_counter.h"
#include "cli/simulate/trace/heat.h"
#include "cli/simulate/trace/judge.h"
#include "cli/simulate/trace/trace_reader.h"
#include "cli/simulate/trace/variant.h"

namespace regiondb::cli::simulate {

/// One variant's store, and what is measured on it.
class LayoutRun {
 public:
  LayoutRun(Variant variant, const std::filesystem::path& directory, StoreOptions options,
            const JobOptions& job);

  /// Before the trace. A failure is thrown.
  void set_up(const TracedStatement& statement);
  void load(const std::string& table, const std::string& file);
  /// Whether some statement would have made the index that it goes without.
  [[nodiscard]] bool has_left_out_index() const { return has_left_out_index_; }
  void start_measuring();

  /// A failure is counted.
  Answer run(const TracedStatement& statement, std::size_t shape);
  void note_failure(const Error& error);
  /// Lets splits, merges and sweeps catch up.
  void end_window();
  RunFigures finish();

 private:
  Answer execute(const TracedStatement& statement, const std::string& sql);
  void hear(const TableRead& read);
  [[nodiscard]] std::vector<IndexFigures> index_figures() const;

  Variant variant_;
  JobOptions job_;
  bool has_left_out_index_ = false;
  RewriteCounter rewrites_;
  std::atomic<std::uint64_t> split_bytes_;
  std::atomic<std::uint64_t> merge_bytes_;
  Store store_;

  RunFigures figures_;
  Statistics at_start_;
  std::vector<IndexFigures> indexes_at_start_;
  std::optional<Heat> heat_;
  /// Of the statement under way.
  ScanCounters counters_;
  bool scanned_whole_ = false;
  std::set<IndexName> indexes_read_;

  std::optional<std::string> tenant_;
  std::optional<Session> session_;
};

}  // namespace regiondb::cli::simulate
