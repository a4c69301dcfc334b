#include "region/api/endpoint.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "region/api/handles.h"

namespace regiondb::region {

void for_each_region(const TableHandle& table,
                     const std::function<void(const RegionInfo&, Cursor&)>& visit,
                     const ReadOptions& options) {
  const Vantage vantage = vantage_for(table, options.snapshot);
  if (vantage.workspace) {
    engine::fail(
        ErrorCode::unsupported,
        "an endpoint runs on many threads, so it cannot read in a transaction that may write");
  }
  const TableState& state = vantage.view.tables->at(*table.locks);
  const std::size_t regions = state.regions.size();
  std::atomic<std::size_t> next = 0;
  const auto take_regions = [&] {
    try {
      for (std::size_t position = next++; position < regions; position = next++) {
        Cursor rows = Handles::cursor(table, vantage, {.read = options}, position);
        call_user("the endpoint", [&] { visit(state.region_info(position), rows); });
      }
    } catch (...) {
      next = regions;
      throw;
    }
  };

  std::vector<std::future<void>> threads(
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, regions));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, take_regions);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace regiondb::region
