#include <utility>

#include "region/api/handles.h"
#include "region/read/reader.h"

namespace regiondb {

struct Cursor::State {
  State(const region::TableHandle& table, region::Vantage vantage, const Scan& scan,
        std::optional<std::size_t> region)
      : core(table.core),
        reader(core->storage, core->options.cache_bytes, std::move(vantage), *table.locks, scan,
               region),
        loan(core->lifetime, [this] { reader.close(); }) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (reader.ask_for_range_filter()) core->background.wake_filters();
  }

  std::shared_ptr<region::Core> core;
  std::optional<region::Clock::time_point> started = region::Clock::now();
  region::Reader reader;
  region::Lifetime::Loan loan;
};

Cursor region::Handles::cursor(const TableHandle& table, Vantage vantage, const Scan& scan,
                               std::optional<std::size_t> region) {
  return Cursor(std::make_unique<Cursor::State>(table, std::move(vantage), scan, region));
}

Cursor::Cursor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Cursor::Cursor(Cursor&& other) noexcept = default;
Cursor& Cursor::operator=(Cursor&& other) noexcept = default;
Cursor::~Cursor() = default;

Result<const Row*> Cursor::next() {
  Result<const Row*> row = state_->core->serve([&] { return state_->reader.next(); });
  if (const auto started = std::exchange(state_->started, std::nullopt)) {
    state_->core->meters.scans.record_since(*started);
  }
  return row;
}

Result<std::string> Cursor::position() const {
  return engine::guarded([&] { return state_->reader.position(); });
}

ScanCounters Cursor::counters() const { return state_->reader.counters(); }

}  // namespace regiondb
