#include "region/api/handles.h"
#include "region/jobs/load/load.h"

namespace regiondb {

struct Loader::State {
  State(const region::TableHandle& handle, const std::vector<std::string>& columns)
      : table(handle),
        load(std::in_place, table.core->workshop, *table.locks, columns),
        loan(table.core->lifetime, [this] { load.reset(); }) {}

  region::TableHandle table;
  std::optional<region::Load> load;
  region::Lifetime::Loan loan;
};

Loader region::Handles::loader(const TableHandle& table, const std::vector<std::string>& columns) {
  return Loader(std::make_unique<Loader::State>(table, columns));
}

Loader::Loader(std::unique_ptr<State> state) : state_(std::move(state)) {}
Loader::Loader(Loader&& other) noexcept = default;
Loader& Loader::operator=(Loader&& other) noexcept = default;
Loader::~Loader() = default;

Result<void> Loader::add(std::span<const Value> values) {
  return state_->table.core->serve([&] { state_->load->add(values); });
}

Result<LoadReport> Loader::finish(const JobOptions& options) {
  return state_->table.core->serve(
      options, [&](const JobOptions& job) { return state_->load->finish(region::Job(job)); });
}

}  // namespace regiondb
