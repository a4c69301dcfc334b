#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <stop_token>

#include "region/api/foundation.h"
#include "region/api/lent_scratch.h"
#include "region/api/trace_file.h"
#include "region/jobs/background/background.h"
#include "region/jobs/follower.h"

namespace regiondb::region {

/// An open store. It owns the parts and hands each what it uses; only the handles see it.
class Core {
 public:
  Core(const std::filesystem::path& directory, StoreOptions store_options, Hooks hooks);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  /// Runs a public function's work, unless the store has been closed.
  template <typename Work>
  auto serve(const Work& work) {
    return engine::guarded([&] {
      const Lifetime::Call call(lifetime);
      return work();
    });
  }
  /// The same for work that takes long. It is given `job`, with a stop that closing requests too.
  template <typename Work>
  auto serve(const JobOptions& job, const Work& work) {
    return serve([&] {
      std::stop_source either;
      const auto stop = [&] { either.request_stop(); };
      const std::stop_callback by_user(job.stop, stop);
      const std::stop_callback by_closing(lifetime.ending(), stop);
      return work(JobOptions{either.get_token(), job.progress});
    });
  }
  /// As `Store::close`.
  void close();

  const StoreOptions options;
  const Steps steps;
  const Upkeep upkeep;
  Meters meters;
  Lifetime lifetime;
  TraceFile trace{options.trace};
  index::FilterMemory filter_memory;
  const Foundation foundation;
  Storage& storage = *foundation.storage;
  Catalog& catalog = *foundation.catalog;
  LentScratch scratch{lifetime, storage};
  Feed feed;
  Writer writer;
  Alterer alterer;
  const Workshop workshop;
  Follower follower{workshop};
  /// Last, so that its threads stop first.
  Background background;

 private:
  void announce(const Event& event) const noexcept;

  std::mutex closing_mutex_;
};

/// What a Table points to.
struct TableHandle {
  std::shared_ptr<Core> core;
  std::shared_ptr<TableLocks> locks;
};

}  // namespace regiondb::region
