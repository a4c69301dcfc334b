#include "region/api/endpoint.h"
#include "region/api/handles.h"
#include "region/catalog/definitions.h"
#include "region/jobs/inspect/stored_keys.h"
#include "region/jobs/retention/retention.h"
#include "region/jobs/retention/truncate.h"
#include "region/jobs/rewrite/build.h"
#include "region/jobs/rewrite/reshape.h"
#include "region/read/bound_scan.h"

namespace regiondb {
namespace {

using region::Job;
using region::TableHandle;
using region::TableState;
using region::WriteKind;

std::shared_ptr<const TableState> latest_state(const TableHandle& table) {
  return table.core->catalog.state_of(*table.locks);
}

Result<void> write_one(const TableHandle& table, region::Write write, const WriteOptions& options) {
  write.table = table.locks.get();
  return table.core->serve([&] { table.core->writer.write({&write, 1}, options); });
}

Result<void> define(const TableHandle& table, const std::function<void(TableState&)>& edit) {
  return table.core->serve([&] { table.core->alterer.define(*table.locks, edit); });
}

/// For what is not stored, and so needs no sync.
Result<void> adjust(const TableHandle& table, const std::function<void(TableState&)>& edit) {
  return table.core->serve([&] {
    table.core->alterer.alter(*table.locks,
                              [&](TableState& state, auto& /*batch*/) { edit(state); });
  });
}

}  // namespace

const std::string& Table::name() const { return handle_->locks->name(); }

Result<std::shared_ptr<const Schema>> Table::schema(const std::optional<Snapshot>& snapshot) const {
  return handle_->core->serve([&] {
    return snapshot ? vantage_for(*handle_, snapshot).view.tables->at(*handle_->locks).schema
                    : latest_state(*handle_)->schema;
  });
}

Result<std::optional<Row>> Table::get(const Key& key, const ReadOptions& options) const {
  return handle_->core->serve([&] {
    if (!options.snapshot) return get_row(*handle_, nullptr, key, options);
    const region::Vantage vantage = vantage_for(*handle_, options.snapshot);
    return get_row(*handle_, &vantage, key, options);
  });
}

Result<std::vector<std::optional<Row>>> Table::get_many(std::span<const Key> keys,
                                                        const ReadOptions& options) const {
  return handle_->core->serve(
      [&] { return get_rows(*handle_, vantage_for(*handle_, options.snapshot), keys, options); });
}

Result<Cursor> Table::scan(const Scan& scan) const {
  return handle_->core->serve([&] {
    return region::Handles::cursor(*handle_, vantage_for(*handle_, scan.read.snapshot), scan);
  });
}

Result<ScanEstimate> Table::estimate(const Scan& scan) const {
  return handle_->core->serve([&] {
    const region::View view = vantage_for(*handle_, scan.read.snapshot).view;
    return estimate_scan(handle_->core->storage, view.read(scan.read.fill_cache),
                         view.tables->at(*handle_->locks), scan);
  });
}

Result<void> Table::for_each_region(const std::function<void(const RegionInfo&, Cursor&)>& visit,
                                    const ReadOptions& options) const {
  return handle_->core->serve([&] { region::for_each_region(*handle_, visit, options); });
}

Result<void> Table::insert(const Fields& row, const WriteOptions& options) const {
  return write_one(*handle_, {.kind = WriteKind::insert, .fields = row}, options);
}

Result<void> Table::upsert(const Fields& row, const WriteOptions& options) const {
  return write_one(*handle_, {.kind = WriteKind::upsert, .fields = row}, options);
}

Result<void> Table::replace(const Fields& row, const WriteOptions& options) const {
  return write_one(*handle_, {.kind = WriteKind::replace, .fields = row}, options);
}

Result<void> Table::erase(const Key& key, const WriteOptions& options) const {
  return write_one(*handle_, {.kind = WriteKind::erase, .key = key}, options);
}

Result<void> Table::modify(const Key& key, const Modifier& modifier,
                           const WriteOptions& options) const {
  return write_one(*handle_, {.kind = WriteKind::modify, .key = key, .modifier = &modifier},
                   options);
}

Result<void> Table::erase_range(const Range& range, const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::erase_range(handle_->core->workshop, *handle_->locks, range, Job(job));
  });
}

Result<void> Table::truncate(const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::truncate_table(handle_->core->workshop, *handle_->locks, Job(job));
  });
}

Result<void> Table::truncate_region_at(const Key& point, const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::truncate_region_at(handle_->core->workshop, *handle_->locks, point, Job(job));
  });
}

Result<Loader> Table::loader(const std::vector<std::string>& columns) const {
  return handle_->core->serve([&] { return region::Handles::loader(*handle_, columns); });
}

Result<void> Table::add_observer(std::string name, Observer observer) const {
  return adjust(*handle_, [&](TableState& table) {
    if (table.observers.emplace(name, std::make_shared<Observer>(std::move(observer))).second)
      return;
    engine::fail(ErrorCode::already_exists, "table {} already has an observer named {}",
                 table.name(), name);
  });
}

Result<void> Table::remove_observer(std::string_view name) const {
  return adjust(*handle_, [&](TableState& table) {
    if (table.observers.erase(std::string(name)) > 0) return;
    engine::fail(ErrorCode::not_found, "table {} has no observer named {}", table.name(), name);
  });
}

Result<void> Table::create_index(const IndexSpec& spec, const BuildOptions& options) const {
  return handle_->core->serve(options.job, [&](const JobOptions& job) {
    region::create_index(handle_->core->workshop, *handle_->locks, spec, {options.async, job});
  });
}

Result<void> Table::rebuild_index(std::string_view index, const BuildOptions& options) const {
  return handle_->core->serve(options.job, [&](const JobOptions& job) {
    region::rebuild_index(handle_->core->workshop, *handle_->locks, index, {options.async, job});
  });
}

Result<void> Table::set_index_state(std::string_view index, IndexState state) const {
  return define(*handle_, [&](TableState& table) { region::set_index_state(table, index, state); });
}

Result<void> Table::drop_index(std::string_view index) const {
  return define(*handle_, [&](TableState& table) {
    region::drop_index(table, table.index_named(index).id());
  });
}

Result<void> Table::add_column(const Column& column) const { return add_columns({column}); }

Result<void> Table::add_columns(const std::vector<Column>& columns,
                                const std::vector<Check>& checks) const {
  return define(*handle_, [&](TableState& table) { region::add_columns(table, columns, checks); });
}

Result<std::vector<std::string>> Table::drop_column(std::string_view column) const {
  return drop_columns({std::string(column)});
}

Result<std::vector<std::string>> Table::drop_columns(
    const std::vector<std::string>& columns) const {
  return handle_->core->serve([&] {
    std::vector<std::string> dropped;
    define(*handle_, [&](TableState& table) {
      for (const std::string& column : columns)
        std::ranges::move(region::drop_column(table, column), std::back_inserter(dropped));
    }).value();
    return dropped;
  });
}

Result<void> Table::rename_column(std::string_view column, const std::string& new_name) const {
  return define(*handle_,
                [&](TableState& table) { region::rename_column(table, column, new_name); });
}

Result<void> Table::rename(const std::string& new_name) const {
  return define(*handle_, [&](TableState& table) { region::rename_table(table, new_name); });
}

Result<void> Table::set_max_region_bytes(std::uint64_t bytes) const {
  return define(*handle_, [&](TableState& table) {
    TableSpec spec = table.layout->spec();
    spec.max_region_bytes = bytes;
    change_options(table, std::move(spec));
    for (const auto& region : table.regions) region->load->note_left_whole(0);
  });
}

Result<void> Table::set_change_feed(bool on) const {
  return define(*handle_, [&](TableState& table) { region::set_change_feed(table, on); });
}

Result<void> Table::set_retention(const Retention& retention, const JobOptions& options) const {
  return edit_retention([&](Retention& latest) { latest = retention; }, options);
}

Result<void> Table::edit_retention(const std::function<void(Retention&)>& edit,
                                   const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::edit_retention(handle_->core->workshop, *handle_->locks, edit, Job(job));
  });
}

Result<std::vector<RegionInfo>> Table::regions() const {
  return handle_->core->serve([&] {
    const auto table = latest_state(*handle_);
    handle_->core->catalog.share_sizes(*table);
    std::vector<RegionInfo> regions;
    while (regions.size() < table->regions.size())
      regions.push_back(table->region_info(regions.size()));
    return regions;
  });
}

Result<void> Table::split_at(const Key& point, const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::split_at(handle_->core->workshop, *handle_->locks, point, Job(job));
  });
}

Result<void> Table::split_into(std::size_t count, const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::split_into(handle_->core->workshop, *handle_->locks, count, Job(job));
  });
}

Result<void> Table::merge_at(const Key& point, const JobOptions& options) const {
  return handle_->core->serve(options, [&](const JobOptions& job) {
    region::merge_at(handle_->core->workshop, *handle_->locks, point, Job(job));
  });
}

Result<std::vector<IndexStatistics>> Table::index_statistics() const {
  return handle_->core->serve([&] {
    const auto table = latest_state(*handle_);
    std::vector<IndexStatistics> all;
    for (const region::Index& index : table->indexes) {
      if (!table->shows(index)) continue;
      const region::IndexActivity& activity = *index.activity;
      all.push_back({.name = index.layout->name(),
                     .build_progress = index.state == IndexState::building
                                           ? activity.build_progress.load()
                                           : (index.complete ? 1 : 0),
                     .scans = activity.scans,
                     .entries_written = activity.entries_written,
                     .bytes_written = activity.bytes_written});
      for (const engine::KeyRange& range : table->entries_of(index)) {
        all.back().stored_bytes += handle_->core->storage.estimate_bytes(range);
      }
    }
    return all;
  });
}

Result<void> Table::stored_keys(const std::function<bool(const StoredKey&)>& visit,
                                std::string_view family) const {
  return handle_->core->serve([&] {
    visit_stored_keys(handle_->core->storage, handle_->core->catalog.view(), *handle_->locks, visit,
                      family);
  });
}

}  // namespace regiondb
