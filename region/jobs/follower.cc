// A follower repeats each of its leader's batches as one ordinary write or alteration. So its own
// indexes are kept, unique values may shift within a batch, and the batch's position is stored with
// it: as the key of its record in the follower's own feed.

#include "region/jobs/follower.h"

#include <algorithm>
#include <cmath>

#include "region/catalog/definitions.h"
#include "region/catalog/records.h"
#include "region/jobs/retention/retention.h"
#include "region/jobs/retention/truncate.h"
#include "region/read/range_walk.h"

namespace regiondb::region {
namespace {

const TableState& followed_table(const Tables& tables, std::string_view name) {
  const TableState& table = tables.at(name);
  if (table.layout->spec().change_feed) return table;
  engine::fail(ErrorCode::precondition_failed, "table {} has no feed in this store", name);
}

bool same_stored_value(const Value& a, const Value& b) {
  const auto is_nan = [](const Value& value) {
    return value.is<double>() && std::isnan(value.as<double>());
  };
  return a == b || (is_nan(a) && is_nan(b));
}

bool same_stored_row(const Row& a, const Row& b) {
  const auto same_column = [](const DynamicColumn& x, const DynamicColumn& y) {
    return x.name == y.name && x.type == y.type && same_stored_value(x.value, y.value);
  };
  return std::ranges::equal(a.values(), b.values(), same_stored_value) &&
         std::ranges::equal(a.dynamic_columns(), b.dynamic_columns(), same_column);
}

void note_time(const ChangeBatch& batch, TableLocks& table) {
  if (!batch.time) engine::fail(ErrorCode::invalid_argument, "it lacks its time");
  table.leaders_time = *batch.time;
}

bool has_columns_of(const std::optional<Row>& row, const Row& model) {
  return !row ||
         std::ranges::equal(row->columns(), model.columns(), {}, &Column::name, &Column::name);
}

Edit repeat_row_change(const RowChange& change, Row& row, bool exists) {
  if (!has_columns_of(change.before, row) || !has_columns_of(change.after, row)) {
    engine::fail(ErrorCode::precondition_failed, "table {} has other columns in this store",
                 change.table);
  }
  if (exists != change.before.has_value() || (exists && !same_stored_row(row, *change.before))) {
    engine::fail(ErrorCode::precondition_failed,
                 "row {} of table {} is not as the leader had it; start again from a new backup",
                 engine::describe(change.key), change.table);
  }
  if (!change.after) return Edit::erase;
  std::ranges::copy(change.after->values(), row.values().begin());
  row.dynamic_columns() = change.after->dynamic_columns();
  return Edit::write;
}

std::string shape_of(TableSpec spec) {
  spec.max_region_bytes = 0;
  spec.change_feed = false;
  std::string shape;
  put_table_spec(shape, spec);
  put_table_rules(shape, spec);
  return shape;
}

/// New columns and their checks come last in a definition.
void repeat_addition(TableState& table, const TableChange& change) {
  const TableSpec& leaders = change.table;
  const std::optional<std::size_t> first = leaders.find_column(change.column);
  if (!first) {
    engine::fail(ErrorCode::invalid_argument, "it adds a column {} that its table lacks",
                 change.column);
  }
  const std::size_t old_checks = std::min(table.layout->checks().size(), leaders.checks.size());
  add_columns(table, {leaders.columns.begin() + *first, leaders.columns.end()},
              {leaders.checks.begin() + old_checks, leaders.checks.end()});
}

void repeat_dropping(TableState& table, const TableChange& change) {
  drop_column(table, change.column);
  for (const auto columns = table.layout->columns(); const Column& column : *columns) {
    if (!change.table.find_column(column.name)) drop_column(table, column.name);
  }
}

}  // namespace

bool Follower::apply(const ChangeBatch& batch, const WriteOptions& options) {
  return shop_.feed.follow(batch.position, [&] {
    if (batch.table && !batch.rows.empty()) {
      engine::fail(ErrorCode::invalid_argument, "it changes both rows and a table");
    }
    if (batch.time && (*batch.time < Timestamp() || *batch.time > StoreClock::end)) {
      engine::fail(ErrorCode::out_of_range, "its time is not in the years 1970 to 9998");
    }
    if (batch.table) repeat_table_change(batch);
    if (!batch.rows.empty()) repeat_row_changes(batch, options);
  });
}

void Follower::repeat_row_changes(const ChangeBatch& batch, const WriteOptions& options) {
  const std::vector<RowChange>& changes = batch.rows;
  const std::shared_ptr<const Tables> tables = shop_.catalog.tables();
  std::vector<Modifier> modifiers;
  modifiers.reserve(changes.size());
  std::vector<Write> writes;
  writes.reserve(changes.size());
  const TableState* table = nullptr;
  for (const RowChange& change : changes) {
    if (table == nullptr || table->name() != change.table) {
      table = &followed_table(*tables, change.table);
      if (table->layout->retention().is_timed()) note_time(batch, *table->locks);
    }
    modifiers.emplace_back(
        [&change](Row& row, bool exists) { return repeat_row_change(change, row, exists); });
    writes.push_back({.kind = WriteKind::modify,
                      .table = table->locks.get(),
                      .key = change.key,
                      .modifier = &modifiers.back()});
  }
  shop_.writer.write(writes, options, batch.position, batch.time);
}

void Follower::repeat_table_change(const ChangeBatch& batch) {
  const TableChange& change = batch.table.value();
  const Mandate mandate = batch.position;
  using Kind = TableChange::Kind;
  if (change.kind == Kind::create_table || change.kind == Kind::start_feed) {
    return start_following(change, mandate);
  }
  const std::shared_ptr<TableLocks> locks =
      followed_table(*shop_.catalog.tables(),
                     change.kind == Kind::rename_table ? change.old_name : change.table.name)
          .locks;
  if (change.kind == Kind::drop_table) return shop_.alterer.drop_table(locks->name(), mandate);
  const JobOptions until_closing{shop_.closing};
  if (change.kind == Kind::truncate)
    return repeat_truncation(shop_, *locks, change, Job(until_closing), mandate);
  if (change.kind == Kind::set_retention) {
    note_time(batch, *locks);
    const auto repeat = [&](Retention& retention) { retention = change.table.retention; };
    return edit_retention(shop_, *locks, repeat, Job(until_closing), mandate, batch.time);
  }
  shop_.alterer.define(
      *locks,
      [&](TableState& table) {
        if (change.kind == Kind::add_column) repeat_addition(table, change);
        if (change.kind == Kind::drop_column) repeat_dropping(table, change);
        if (change.kind == Kind::rename_column)
          rename_column(table, change.old_name, change.column);
        if (change.kind == Kind::rename_table) rename_table(table, change.table.name);
        if (change.kind == Kind::stop_feed) set_change_feed(table, false);
      },
      mandate);
}

void Follower::start_following(const TableChange& change, const Mandate& mandate) {
  TableSpec spec = change.table;
  spec.change_feed = true;
  if (change.had_rows) {
    engine::fail(ErrorCode::precondition_failed,
                 "table {} had rows before it had a feed, so the feed lacks them; start again from "
                 "a new backup",
                 spec.name);
  }
  const std::shared_ptr<const Tables> tables = shop_.catalog.tables();
  const TableState* const own = tables->find(spec.name);
  if (own == nullptr) {
    shop_.alterer.create_table(spec, {}, mandate);
    return;
  }
  shop_.alterer.define(
      *own->locks,
      [&](TableState& table) {
        if (shape_of(table.layout->spec()) != shape_of(spec) ||
            table.layout->retention() != spec.retention ||
            RangeWalk(shop_.storage, {}, table.all_rows()).valid()) {
          engine::fail(ErrorCode::already_exists,
                       "this store has a table {} of its own, with other rows or columns than the "
                       "leader's; drop it, and apply again",
                       spec.name);
        }
        set_change_feed(table, true);
      },
      mandate);
}

}  // namespace regiondb::region
