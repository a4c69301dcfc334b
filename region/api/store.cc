#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/api/handles.h"
#include "region/jobs/inspect/verify.h"
#include "region/jobs/retention/compact.h"

namespace regiondb {

using engine::guarded;
using region::Handles;

std::string version() { return REGIONDB_VERSION; }
std::string rocksdb_version() { return engine::RocksStorage::version(); }

engine::Scratch& Store::scratch() const { return core_->scratch; }

void Store::append_to_trace(std::string_view text) const { core_->trace.append(text); }

Result<Store> region::open_with_hooks(const std::filesystem::path& directory, StoreOptions options,
                                      Hooks hooks) {
  return guarded([&] {
    return Handles::store(std::make_shared<Core>(directory, std::move(options), std::move(hooks)));
  });
}

Result<Store> Store::open(const std::filesystem::path& directory, StoreOptions options) {
  return region::open_with_hooks(directory, std::move(options), {});
}

Result<void> Store::close() const {
  return guarded([&] { core_->close(); });
}

const StoreOptions& Store::options() const { return core_->options; }

Result<Table> Store::create_table(const TableSpec& spec,
                                  const std::vector<Key>& split_points) const {
  return core_->serve(
      [&] { return Handles::table(core_, core_->alterer.create_table(spec, split_points)); });
}

Result<Table> Store::table(std::string_view name) const {
  return core_->serve(
      [&] { return Handles::table(core_, core_->catalog.tables()->at(name).locks); });
}

std::vector<Table> Store::tables() const {
  std::vector<Table> handles;
  // A closed store, or a cluster that does not answer, has those that were last known.
  std::ignore = core_->serve([&] { return core_->catalog.tables(); });
  for (const auto all = core_->catalog.known_tables(); const auto& [id, table] : all->by_id()) {
    if (!table->layout->spec().is_internal) handles.push_back(Handles::table(core_, table->locks));
  }
  return handles;
}

Result<void> Store::drop_table(std::string_view name) const {
  return core_->serve([&] { core_->alterer.drop_table(name); });
}

Result<void> Store::write(const Batch& batch, const WriteOptions& options) const {
  return core_->serve([&] {
    if (batch.size() > 0) core_->writer.write(Handles::writes_of(batch, *core_), options);
  });
}

Snapshot Store::snapshot() const {
  return Handles::snapshot(core_, [&] { return region::Vantage{core_->catalog.view()}; });
}

Result<VerifyReport> Store::verify(const VerifyOptions& options) const {
  return core_->serve(options.job, [&](const JobOptions& job) {
    return region::verify(core_->workshop, {options.repair, job});
  });
}

Statistics Store::statistics() const {
  const region::Meters& meters = core_->meters;
  Statistics statistics{.rows_written = meters.rows_written,
                        .row_bytes_written = meters.row_bytes_written,
                        .entries_written = meters.entries_written,
                        .filter_bytes = core_->filter_memory.used_bytes(),
                        .splits = meters.splits,
                        .merges = meters.merges,
                        .writes = meters.writes.summary(),
                        .gets = meters.gets.summary(),
                        .scans = meters.scans.summary(),
                        .rows_swept = meters.rows_swept};
  // A closed store has only its own counts.
  std::ignore = core_->serve([&] { core_->storage.report(statistics); });
  return statistics;
}

Result<void> Store::sync() const {
  return core_->serve([&] { core_->storage.sync(); });
}

Result<void> Store::flush() const {
  return core_->serve([&] { core_->storage.flush(); });
}

Result<void> Store::compact() const {
  return core_->serve([&] { core_->storage.compact(); });
}

Result<std::uint64_t> Store::compact(const CompactOptions& options) const {
  return core_->serve(options.job, [&](const JobOptions& job) {
    return region::compact(core_->workshop, options.table, region::Job(job));
  });
}

Result<void> Store::wait_for_background_work(const JobOptions& options) const {
  return core_->serve(options,
                      [&](const JobOptions& job) { core_->background.wait(region::Job(job)); });
}

Result<void> Store::settle(const JobOptions& options) const {
  return core_->serve(options,
                      [&](const JobOptions& job) { core_->background.settle(region::Job(job)); });
}

}  // namespace regiondb
