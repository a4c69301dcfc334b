#include "region/feed/record.h"

#include <cstdlib>
#include <utility>

#include "engine/codec/bytes.h"
#include "region/catalog/records.h"
#include "region/read/range_walk.h"

namespace regiondb::region {
namespace {

/// A record is a list of items. Those after a `table` are about that table.
enum class FeedItem : std::uint8_t { table, inserted, updated, erased, table_change, time };

void put_item(std::string& out, FeedItem item) { out += static_cast<char>(item); }

bool has_feed(const TableState* table) {
  return table != nullptr && table->layout->spec().change_feed;
}

/// The first column of `table` that `other` lacks, or "".
std::string column_only_in(const TableState& table, const TableState& other) {
  const std::vector<std::uint64_t>& ids = table.layout->column_ids();
  const auto found = std::ranges::mismatch(ids, other.layout->column_ids()).in1;
  return found == ids.end() ? "" : table.layout->spec().columns[found - ids.begin()].name;
}

/// Without its `table`.
std::optional<TableChange> change_between(const Storage& storage, const TableState* before,
                                          const TableState* after) {
  using enum TableChange::Kind;
  if (!has_feed(before) && !has_feed(after)) return std::nullopt;
  if (before == nullptr) return TableChange{create_table};
  if (after == nullptr) return TableChange{drop_table};
  if (!has_feed(after)) return TableChange{stop_feed};
  if (!has_feed(before)) {
    return TableChange{.kind = start_feed,
                       .had_rows = RangeWalk(storage, {}, after->all_rows()).valid()};
  }
  const std::size_t had = before->layout->columns()->size();
  const std::size_t has = after->layout->columns()->size();
  if (has > had) return TableChange{.kind = add_column, .column = column_only_in(*after, *before)};
  if (has < had) return TableChange{.kind = drop_column, .column = column_only_in(*before, *after)};
  if (before->name() != after->name())
    return TableChange{.kind = rename_table, .old_name = before->name()};
  const auto [was, is] = std::ranges::mismatch(
      *before->layout->columns(), *after->layout->columns(), {}, &Column::name, &Column::name);
  if (was != before->layout->columns()->end())
    return TableChange{.kind = rename_column, .column = is->name, .old_name = was->name};
  if (before->layout->retention() != after->layout->retention()) return TableChange{set_retention};
  return std::nullopt;
}

RowChange take_row_change(std::string_view& in, FeedItem item, const engine::TableLayout& table) {
  const std::string_view primary_key = engine::take_string(in);
  const auto take_row = [&] {
    Row row(table.columns());
    table.unpack_whole(primary_key, engine::take_string(in), row);
    return row;
  };
  RowChange change{table.name(), table.decode_key(primary_key)};
  if (item != FeedItem::inserted) change.before = take_row();
  if (item != FeedItem::erased) change.after = take_row();
  return change;
}

TableChange take_table_change(std::string_view& in, const engine::TableLayout& table) {
  const auto kind = static_cast<TableChange::Kind>(engine::take_byte(in));
  if (kind > TableChange::Kind::rename_column) engine::fail_damaged("a table's change is unknown");
  TableChange change{kind, table.spec(), std::string(engine::take_string(in)),
                     engine::take_byte(in) != 0};
  if (kind >= TableChange::Kind::rename_table) change.old_name = engine::take_string(in);
  if (kind != TableChange::Kind::truncate) return change;
  change.start = table.decode_point(engine::take_string(in));
  change.end = table.decode_point(engine::take_string(in));
  return change;
}

}  // namespace

void FeedRecord::turn_to(const TableState& table) {
  if (std::exchange(table_, &table) == &table) return;
  put_item(bytes_, FeedItem::table);
  engine::put_string(bytes_, encode_table(table, /*with_extents=*/false));
}

void FeedRecord::add_row(const TableState& table, std::string_view primary_key,
                         const std::optional<std::string>& before,
                         const std::optional<std::string>& after) {
  turn_to(table);
  put_item(bytes_, !before ? FeedItem::inserted : after ? FeedItem::updated : FeedItem::erased);
  engine::put_string(bytes_, primary_key);
  if (before) engine::put_string(bytes_, *before);
  if (after) engine::put_string(bytes_, *after);
}

void FeedRecord::add_time(Timestamp time) {
  put_item(bytes_, FeedItem::time);
  engine::put_time(bytes_, time);
}

void FeedRecord::add_change(const TableState& table, const TableChange& change) {
  turn_to(table);
  put_item(bytes_, FeedItem::table_change);
  bytes_ += static_cast<char>(change.kind);
  engine::put_string(bytes_, change.column);
  bytes_ += static_cast<char>(change.had_rows);
  if (!change.old_name.empty()) engine::put_string(bytes_, change.old_name);
}

FeedRecord FeedRecord::of_truncation(const TableState& table, const Places& places) {
  FeedRecord record;
  if (!has_feed(&table)) return record;
  record.add_change(table, {TableChange::Kind::truncate});
  engine::put_string(record.bytes_, places.begin);
  engine::put_string(record.bytes_, places.end);
  return record;
}

FeedRecord FeedRecord::of_difference(const Storage& storage, const TableState* before,
                                     const TableState* after) {
  FeedRecord record;
  const std::optional<TableChange> change = change_between(storage, before, after);
  if (!change) return record;
  const TableState& table = after != nullptr ? *after : *before;
  record.add_change(table, *change);
  const bool changes_several_columns =
      before != nullptr && after != nullptr &&
      std::abs(std::ssize(*before->layout->columns()) - std::ssize(*after->layout->columns())) > 1;
  record.needs_format_2_ = changes_several_columns || !change->old_name.empty();
  if (change->kind == TableChange::Kind::set_retention)
    record.add_time(table.layout->epochs().changed);
  return record;
}

const engine::TableLayout& FeedDecoder::layout_of(std::string_view table_record) {
  constexpr std::size_t most_layouts = 256;
  if (const auto known = layouts_.find(table_record); known != layouts_.end()) {
    return *known->second;
  }
  if (layouts_.size() == most_layouts) layouts_.clear();
  return *layouts_.emplace(table_record, decode_table(0, table_record).layout).first->second;
}

ChangeBatch FeedDecoder::decode(std::string_view record) {
  ChangeBatch batch;
  const engine::TableLayout* table = nullptr;
  while (!record.empty()) {
    const auto item = static_cast<FeedItem>(engine::take_byte(record));
    if (item == FeedItem::table) {
      table = &layout_of(engine::take_string(record));
    } else if (table == nullptr || item > FeedItem::time) {
      engine::fail_damaged("a record of the feed has an unknown item");
    } else if (item == FeedItem::time) {
      batch.time = engine::take_time(record);
    } else if (item == FeedItem::table_change) {
      batch.table = take_table_change(record, *table);
    } else {
      batch.rows.push_back(take_row_change(record, item, *table));
    }
  }
  return batch;
}

}  // namespace regiondb::region
