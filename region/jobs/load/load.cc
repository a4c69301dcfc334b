#include "region/jobs/load/load.h"

#include <algorithm>

#include "region/jobs/batches.h"
#include "region/jobs/load/bulk_load.h"

namespace regiondb::region {
namespace {

constexpr std::size_t load_batch_rows = 1000;
constexpr std::uint64_t load_batch_bytes = std::uint64_t{1} << 20;

}  // namespace

Load::Load(const Workshop& shop, TableLocks& table, const std::vector<std::string>& columns)
    : shop_(shop), table_(table), layout_(shop_.catalog.state_of(table_)->layout) {
  check_writable(shop.options);
  given_.resize(layout_->columns()->size());
  std::vector<std::size_t> packed;
  for (const std::string& name : columns) {
    const std::size_t position = positions_.emplace_back(layout_->position_of(name));
    if (given_[position]) {
      engine::fail(ErrorCode::invalid_argument, "column {} of table {} is given twice", name,
                   layout_->name());
    }
    given_[position] = true;
    if (!layout_->is_key(position)) packed.push_back(position);
  }
  for (const Column& column : *layout_->columns()) values_.push_back(column.default_value);
  for (const std::size_t position : layout_->key_positions()) {
    if (given_[position] || !values_[position].is_null() || position == layout_->identity())
      continue;
    engine::fail(ErrorCode::invalid_argument, "rows for table {} need the key column {}",
                 layout_->name(), layout_->spec().columns[position].name);
  }
  for (std::size_t check = 0; check < layout_->checks().size(); ++check) {
    if (std::ranges::all_of(layout_->checks()[check].columns_used(),
                            [&](std::size_t position) -> bool { return given_[position]; }))
      early_checks_.push_back(check);
  }
  codec_ = layout_->codec_for(std::move(packed));
  // The other half is for the entries.
  sorter_.emplace(shop_.storage, shop_.options.sort_bytes / 2);
}

bool Load::leaves_numbering() const {
  const auto identity = layout_->identity();
  return identity && !given_[*identity] && !layout_->is_key(*identity);
}

void Load::add(std::span<const Value> values) {
  if (!sorter_) engine::fail(ErrorCode::invalid_argument, "the load has ended");
  if (values.size() != positions_.size()) {
    engine::fail(ErrorCode::invalid_argument, "a row for table {} has {} values for {} columns",
                 layout_->name(), values.size(), positions_.size());
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    layout_->fit(positions_[i], values_[positions_[i]] = values[i]);
  }
  for (const std::size_t check : early_checks_) layout_->enforce(check, values_);
  if (const auto identity = layout_->identity(); identity && !leaves_numbering()) {
    if (!given_[*identity]) values_[*identity] = {};
    shop_.catalog.identities().settle(*layout_, values_[*identity]);
  }
  layout_->make_row_key(values_, row_key_);
  packed_.clear();
  codec_.pack(values_, packed_);
  layout_->check_row_bytes(packed_.size());
  try {
    sorter_->add(row_key_, packed_);
  } catch (...) {
    // Earlier rows may have gone with the spill that failed.
    sorter_.reset();
    throw;
  }
}

std::optional<engine::Record> Load::next_row(const Job& job) {
  if (!ahead_) return std::nullopt;
  row_key_ = ahead_->key;
  for (;; ++report_.repeated_keys) {
    packed_ = ahead_->value;
    ahead_ = sorter_->next();
    if (!ahead_ || ahead_->key != row_key_) break;
  }
  if (++report_.rows % Job::stride == 0) {
    job.reach(share(report_.rows + report_.repeated_keys, sorter_->size()));
  }
  return engine::Record{row_key_, packed_};
}

LoadReport Load::finish(const Job& job) try {
  if (!sorter_) engine::fail(ErrorCode::invalid_argument, "the load has ended");
  ahead_ = sorter_->next();

  if (const std::unique_ptr<BulkLoad> bulk =
          leaves_numbering() ? nullptr : BulkLoad::begin(shop_, table_, *layout_, job)) {
    while (const auto row = next_row(job.part(0, 0.6))) bulk->add(*row);
    report_.ingested = bulk->ingest(shop_.writer.conflicts(), job.part(0.6, 1));
    if (!report_.ingested) bulk->replay([&](engine::Record row) { upsert_later(row); });
  } else {
    while (const auto row = next_row(job)) upsert_later(*row);
  }
  upsert_now();
  sorter_.reset();
  shop_.storage.sync();
  shop_.upkeep.after_write();
  return report_;
} catch (...) {
  sorter_.reset();
  throw;
}

void Load::upsert_later(engine::Record row) {
  layout_->unpack(layout_->primary_key_of(row.key), row.value, values_);
  Fields& fields = pending_.emplace_back();
  fields.reserve(positions_.size());
  for (const std::size_t position : positions_) {
    fields.push_back({layout_->spec().columns[position].name, values_[position]});
  }
  if (const auto identity = layout_->identity();
      identity && !given_[*identity] && !leaves_numbering())
    fields.push_back({layout_->spec().identity_column, values_[*identity]});
  pending_bytes_ += row.key.size() + row.value.size();
  if (pending_.size() == load_batch_rows || pending_bytes_ >= load_batch_bytes) upsert_now();
}

void Load::upsert_now() {
  if (pending_.empty()) return;
  std::vector<Write> writes;
  writes.reserve(pending_.size());
  for (const Fields& fields : pending_) writes.push_back({WriteKind::upsert, &table_, fields});
  commit_in_parts(unsynced_commit(shop_.writer), writes);
  pending_.clear();
  pending_bytes_ = 0;
}

}  // namespace regiondb::region
