#include "region/api/handles.h"
#include "region/jobs/load/load.h"

namespace regiondb {

Loader region::Handles::loader(std::unique_ptr<Load> load) { return Loader(std::move(load)); }

Loader::Loader(std::unique_ptr<region::Load> load) : load_(std::move(load)) {}
Loader::Loader(Loader&& other) noexcept = default;
Loader& Loader::operator=(Loader&& other) noexcept = default;
Loader::~Loader() = default;

Result<void> Loader::add(std::span<const Value> values) {
  return engine::guarded([&] { load_->add(values); });
}

Result<LoadReport> Loader::finish(const JobOptions& options) {
  return engine::guarded([&] { return load_->finish(region::Job(options)); });
}

}  // namespace regiondb
