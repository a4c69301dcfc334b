// Half of the budget is the buffer being filled. The other half belongs to the second thread: first
// to the full buffer that it writes out as a run, then to the blocks of the runs that it merges.
//
// Runs are merged as they come, the way a counter carries: enough runs of one level become one run
// of the next. So the files grow with the logarithm of the input. Only neighbours are merged, and
// the earlier one wins a tie, which keeps the sort stable.

#include "engine/sort/sorter.h"

#include <algorithm>
#include <exception>
#include <future>
#include <span>
#include <utility>
#include <vector>

#include "engine/sort/run_merger.h"
#include "engine/sort/sort_buffer.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t min_run_block_bytes = 256;
constexpr std::size_t good_run_block_bytes = std::size_t{32} << 10;
constexpr std::size_t max_run_block_bytes = std::size_t{128} << 10;

/// Wider merges save a pass over the data, but leave each run a smaller block.
std::size_t most_merged_runs(std::size_t memory_bytes) {
  return std::clamp<std::size_t>(memory_bytes / good_run_block_bytes, 32, 512);
}

}  // namespace

/// The sorted runs on disk, oldest first.
class SortedRuns {
 public:
  SortedRuns(Scratch& scratch, std::size_t memory_bytes)
      : scratch_(scratch),
        memory_bytes_(memory_bytes),
        block_bytes_(std::clamp(memory_bytes / (most_merged_runs(memory_bytes) + 1),
                                min_run_block_bytes, max_run_block_bytes)),
        largest_block_bytes_(block_bytes_) {}

  [[nodiscard]] bool empty() const { return runs_.empty(); }

  void add(std::unique_ptr<SortBuffer> buffer) {
    buffer->sort();
    runs_.push_back({write_run(*buffer), 0});
    buffer.reset();
    const std::size_t width = merge_width();
    while (runs_.size() >= width && runs_[runs_.size() - width].level == runs_.back().level) {
      merge_last(width);
    }
  }

  void read_into(RunMerger& merger) {
    const std::size_t width = merge_width();
    while (runs_.size() > width) merge_last(std::min(width, runs_.size() - width + 1));
    for (Run& run : runs_) merger.add(*run.records);
  }

 private:
  struct Run {
    std::unique_ptr<Spool> records;
    int level = 0;
  };

  /// A merge holds a block of each run and one of its output, and a block holds whole records.
  [[nodiscard]] std::size_t merge_width() const {
    const std::size_t blocks = std::max<std::size_t>(memory_bytes_ / largest_block_bytes_, 3);
    return std::min(blocks - 1, most_merged_runs(memory_bytes_));
  }

  template <typename Source>
  std::unique_ptr<Spool> write_run(Source& source) {
    auto run = std::make_unique<Spool>(scratch_, block_bytes_);
    while (const auto record = source.next()) {
      largest_block_bytes_ = std::max(largest_block_bytes_, record_bytes(*record));
      run->add(record->key, record->value);
    }
    run->spill();
    return run;
  }

  void merge_last(std::size_t count) {
    RunMerger merger;
    for (Run& run : std::span(runs_).last(count)) merger.add(*run.records);
    Run merged{write_run(merger), runs_.back().level + 1};
    runs_.resize(runs_.size() - count);
    runs_.push_back(std::move(merged));
  }

  Scratch& scratch_;
  std::size_t memory_bytes_;
  std::size_t block_bytes_;
  std::size_t largest_block_bytes_;
  std::vector<Run> runs_;
};

class Sorter::State {
 public:
  State(Scratch& scratch, std::size_t memory_bytes)
      : buffer_bytes_(memory_bytes / 2),
        buffer_(std::make_unique<SortBuffer>(buffer_bytes_)),
        runs_(scratch, memory_bytes / 2) {}

  void add(Record record) {
    remembering_failure([&] {
      if (!buffer_->has_room(record)) spill();
      buffer_->add(record);
      ++size_;
    });
  }

  std::optional<Record> next() {
    return remembering_failure([&] {
      if (!std::exchange(reading_, true)) start_reading();
      return runs_.empty() ? buffer_->next() : merger_.next();
    });
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  /// A failure loses records, so a caller that goes on must not be given the rest as if all.
  template <typename Work>
  std::invoke_result_t<Work> remembering_failure(Work work) {
    if (failure_) std::rethrow_exception(failure_);
    try {
      return work();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  void spill() {
    if (spilling_.valid()) spilling_.get();
    auto full = std::exchange(buffer_, std::make_unique<SortBuffer>(buffer_bytes_));
    spilling_ = std::async(std::launch::async, &SortedRuns::add, &runs_, std::move(full));
  }

  void start_reading() {
    buffer_->sort();
    if (!spilling_.valid()) return;
    spilling_.get();
    runs_.read_into(merger_);
    merger_.add(*buffer_);
  }

  std::size_t buffer_bytes_;
  std::unique_ptr<SortBuffer> buffer_;
  /// The second thread's while `spilling_` is valid.
  SortedRuns runs_;
  RunMerger merger_;
  std::uint64_t size_ = 0;
  bool reading_ = false;
  std::exception_ptr failure_;
  /// Last, because its destructor waits for the thread.
  std::future<void> spilling_;
};

Sorter::Sorter(Scratch& scratch, std::size_t memory_bytes)
    : state_(std::make_unique<State>(scratch, memory_bytes)) {}
Sorter::Sorter(Sorter&& other) noexcept = default;
Sorter& Sorter::operator=(Sorter&& other) noexcept = default;
Sorter::~Sorter() = default;

void Sorter::add(std::string_view key, std::string_view value) { state_->add({key, value}); }
std::optional<Record> Sorter::next() { return state_->next(); }
std::uint64_t Sorter::size() const { return state_->size(); }

}  // namespace regiondb::engine
