#include "region/write/row_edits.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "engine/codec/bytes.h"
#include "engine/expression/formula.h"
#include "region/read/gets.h"

namespace regiondb::region {
namespace {

using engine::fail;
using engine::TableLayout;

bool needs_old_rows(const TableState& table) {
  return !table.indexes.empty() || !table.observers.empty() || table.layout->spec().change_feed ||
         table.layout->retention().is_timed();
}

bool reads_old_row(const Write& write, const TableLayout& table) {
  if (write.kind == WriteKind::upsert) return write.fields.size() < table.columns()->size();
  return write.kind != WriteKind::replace && write.kind != WriteKind::erase;
}

void judge_old_row(RowEdit& row, const BatchTimes& times) {
  if (!row.before || !row.table->layout->expiry().is_on()) return;
  // A damaged row can still be replaced or erased.
  const auto deadline = engine::guarded(
      [&] { return row.table->layout->deadline_of(row.primary_key(), *row.before); });
  if (deadline.ok()) row.old_deadline = deadline.value();
  row.had_expired = row.old_deadline <= times.seen;
  row.hides_before = row.had_expired && !times.shows_expired;
}

void stamp_new_row(RowEdit& row, const BatchTimes& times) {
  const TableLayout& table = *row.table->layout;
  if (!row.written || !row.after || !table.retention().is_timed()) return;
  engine::set_time(*row.after, times.written);
  row.new_deadline = table.deadline_of(row.primary_key(), *row.after);
}

void set_row(RowEdit& row, std::span<const Value> values, const std::string& dynamic) {
  if (!row.after) row.after.emplace();
  row.table->layout->pack(values, *row.after, dynamic);
  row.written = true;
}

void erase_row(RowEdit& row) {
  row.after.reset();
  row.written = true;
}

}  // namespace

void check_batch_bytes(std::uint64_t bytes, std::uint64_t max_batch_bytes) {
  if (bytes <= max_batch_bytes) return;
  fail(ErrorCode::limit_exceeded,
       "the batch would write more than max_batch_bytes ({}); write fewer rows at a time, as with "
       "LIMIT",
       max_batch_bytes);
}

std::string_view dynamic_part(const std::optional<std::string>& packed) try {
  return packed ? engine::RowParts(*packed).dynamic : "";
} catch (const Exception&) {
  return "";
}

RowEdits::RowEdits(const Tables& tables, Identities& identities, std::span<const Write> writes)
    : identities_(identities), writes_(writes) {
  rows_.reserve(writes.size());
  for (const Write& write : writes) {
    const TableState& table = tables.at(*write.table);
    rows_.push_back({.table = &table,
                     .row_key = write.has_fields() ? row_key_of_fields(*table.layout, write)
                                                   : row_key_of_key(*table.layout, write),
                     .kind = write.kind,
                     .blind = write.kind == WriteKind::replace && !needs_old_rows(table),
                     .reads_before = reads_old_row(write, *table.layout),
                     .reads_dynamic = write.kind == WriteKind::upsert});
    is_timed_ |= table.layout->retention().is_timed();
  }
  join_repeated_rows();
}

Row& RowEdits::scratch_for(const TableLayout& table) {
  if (std::exchange(scratch_table_, &table) != &table) scratch_ = Row(table.columns());
  return scratch_;
}

std::string RowEdits::row_key_of_fields(const TableLayout& table, const Write& write) {
  const std::span<Value> values = scratch_for(table).values();
  given_.assign(values.size(), false);
  std::size_t guess = 0;
  for (const Field& field : write.fields) {
    const std::size_t position = table.position_of(field.column, guess);
    if (given_[position]) {
      fail(ErrorCode::invalid_argument, "column {} of table {} is given twice", field.column,
           table.name());
    }
    given_[position] = true;
    field_positions_.push_back(position);
    if (table.is_key(position)) values[position] = field.value;
    guess = position + 1;
  }
  for (const std::size_t position : table.key_positions()) {
    if (!given_[position]) values[position] = table.spec().columns[position].default_value;
    fit_key_part(table, position, values[position]);
  }
  std::string row_key;
  table.make_row_key(values, row_key);
  return row_key;
}

std::string RowEdits::row_key_of_key(const TableLayout& table, const Write& write) {
  std::string row_key;
  if (write.kind >= WriteKind::put) {
    table.make_row_key(write.primary_key, row_key);
    return row_key;
  }
  // A key that no row can have stands for a missing row, unless that row may have to be made.
  if (write.kind != WriteKind::modify) {
    return row_key_of(table, write.key).value_or(table.prefix());
  }
  check_key_size(table, write.key);
  const std::span<Value> values = scratch_for(table).values();
  for (std::size_t part = 0; part < write.key.size(); ++part) {
    const std::size_t position = table.key_positions()[part];
    values[position] = write.key[part];
    if (values[position].is_null()) fit_key_part(table, position, values[position]);
    table.fit(position, values[position]);
    // A modify may write nothing, so its key alone does not move the numbering.
    if (position == table.identity()) {
      std::int64_t& highest = highest_modified_[&table];
      highest = std::max(highest, values[position].as<std::int64_t>());
    }
  }
  table.make_row_key(values, row_key);
  return row_key;
}

void RowEdits::fit_key_part(const TableLayout& table, std::size_t position, Value& value) {
  if (position != table.identity()) return table.fit(position, value);
  // A new row must not be taken for one that an earlier step may yet make.
  if (const auto earlier = highest_modified_.find(&table);
      value.is_null() && earlier != highest_modified_.end()) {
    Value highest = earlier->second;
    identities_.settle(table, highest);
  }
  identities_.settle(table, value);
}

void RowEdits::join_repeated_rows() {
  row_of_write_.resize(rows_.size());
  std::iota(row_of_write_.begin(), row_of_write_.end(), 0);
  // As a transaction's are, within each table.
  const bool is_in_order =
      std::ranges::adjacent_find(rows_, std::greater_equal(), &RowEdit::row_key) == rows_.end();
  if (is_in_order) return;
  std::vector<std::size_t> order(rows_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::string_view(rows_[i].row_key); });

  std::vector<RowEdit> joined;
  joined.reserve(rows_.size());
  for (const std::size_t i : order) {
    if (joined.empty() || joined.back().row_key != rows_[i].row_key)
      joined.push_back(std::move(rows_[i]));
    row_of_write_[i] = joined.size() - 1;
  }
  rows_ = std::move(joined);
}

std::vector<std::uint64_t> RowEdits::row_hashes() const {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(rows_.size());
  for (const RowEdit& row : rows_) hashes.push_back(engine::hash_bytes(row.row_key));
  return hashes;
}

void RowEdits::read_old_rows(const Storage& storage, Storage::Read read,
                             std::uint64_t max_batch_bytes) {
  Few<RowEdit*> stored;
  stored.reserve(rows_.size());
  for (RowEdit& row : rows_) {
    if (!row.blind) stored.push_back(&row);
  }
  read_stored(storage, read, {stored.data(), stored.size()}, max_batch_bytes);
}

void RowEdits::read_old_rows(const Storage& storage, Storage::Read read, Workspace& workspace,
                             std::uint64_t max_batch_bytes) {
  Few<RowEdit*> stored;
  for (RowEdit& row : rows_) {
    if (row.blind || !row.can_exist()) continue;
    if (const auto* const own = workspace.writes.find(row.table->layout->id(), row.primary_key())) {
      row.before = *own;
      continue;
    }
    if (row.reads_before) {
      workspace.reads.add_key(*row.table, row.primary_key());
    } else if (row.reads_dynamic) {
      workspace.reads.add_key(*row.table, key_of_dynamic_part(row.primary_key()));
    }
    stored.push_back(&row);
  }
  read_stored(storage, read, {stored.data(), stored.size()}, max_batch_bytes);
}

void RowEdits::read_stored(const Storage& storage, Storage::Read read,
                           std::span<RowEdit* const> rows, std::uint64_t max_batch_bytes) {
  Few<std::string_view> keys;
  keys.reserve(rows.size());
  for (const RowEdit* const row : rows) keys.emplace_back(row->row_key);
  std::uint64_t bytes = 0;
  storage.get_many(Family::rows, {keys.data(), keys.size()}, read,
                   [&](std::size_t i, std::string_view packed) {
                     // Checked before this row counts, so that any one row can be changed.
                     if (std::exchange(bytes, bytes + packed.size()) > max_batch_bytes) {
                       fail(ErrorCode::limit_exceeded,
                            "the rows that the batch changes are more than max_batch_bytes ({}); "
                            "change fewer rows "
                            "at a time, as with LIMIT",
                            max_batch_bytes);
                     }
                     rows[i]->before = packed;
                   });
}

Timestamp RowEdits::last_written() const {
  Timestamp last;
  for (const RowEdit& row : rows_) {
    if (!row.before) continue;
    const auto time = engine::guarded([&] { return row.table->layout->time_of(*row.before); });
    if (time.ok()) last = std::max(last, time.value().value_or(last));
  }
  return last;
}

void RowEdits::apply(std::uint64_t max_batch_bytes, const BatchTimes& times) {
  for (RowEdit& row : rows_) judge_old_row(row, times);
  std::span<const std::size_t> positions(field_positions_.data(), field_positions_.size());
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < writes_.size(); ++i) {
    const Write& write = writes_[i];
    RowEdit& row = rows_[row_of_write_[i]];
    if (row.after) bytes -= row.after->size();
    if (write.has_fields()) {
      put_fields(write, positions, row);
      positions = positions.subspan(write.fields.size());
    } else if (write.kind == WriteKind::erase || write.kind == WriteKind::discard) {
      erase_row(row);
    } else if (write.kind == WriteKind::sweep) {
      if (row.had_expired) erase_row(row);
    } else if (write.kind == WriteKind::put) {
      row.after = *write.packed;
      row.written = true;
    } else if (write.kind == WriteKind::modify) {
      modify(write, row);
    } else if (write.kind != WriteKind::trim) {
      check_precondition(write, row);
    }
    if (row.after) bytes += row.after->size();
    check_batch_bytes(bytes, max_batch_bytes);
  }
  for (RowEdit& row : rows_) stamp_new_row(row, times);
}

Row& RowEdits::load(const RowEdit& row, bool existing) {
  const TableLayout& table = *row.table->layout;
  Row& loaded = scratch_for(table);
  table.unpack(row.primary_key(), existing ? std::string_view(*row.latest()) : "", loaded.values());
  return loaded;
}

void RowEdits::put_fields(const Write& write, std::span<const std::size_t> positions,
                          RowEdit& row) {
  const TableLayout& table = *row.table->layout;
  const bool exists = row.latest().has_value();
  if (exists && write.kind == WriteKind::insert) {
    fail(ErrorCode::constraint, "table {} already has a row with the key {}", table.name(),
         engine::describe(table.decode_key(row.primary_key())));
  }
  const bool gives_all = write.fields.size() == table.columns()->size();
  const std::span<Value> values =
      (gives_all ? scratch_for(table) : load(row, exists && write.kind == WriteKind::upsert))
          .values();
  // Only checks read the key from here.
  if (gives_all && !table.checks().empty()) table.unpack_key(row.primary_key(), values);
  for (std::size_t i = 0; i < write.fields.size(); ++i) {
    if (table.is_key(positions[i])) continue;
    table.fit(positions[i], values[positions[i]] = write.fields[i].value);
  }
  if (const auto identity = table.identity(); identity && !table.is_key(*identity))
    identities_.settle(table, values[*identity]);
  set_row(row, values,
          std::string(write.kind == WriteKind::upsert ? dynamic_part(row.latest()) : ""));
}

void RowEdits::modify(const Write& write, RowEdit& row) {
  const TableLayout& table = *row.table->layout;
  const bool exists = row.latest().has_value();
  Row& shown = load(row, exists);
  table.unpack_time_and_dynamic(exists ? std::string_view(*row.latest()) : "", shown);
  if (!exists) shown.set_time({});
  const Edit edit = call_user("the modifier", [&] { return (*write.modifier)(shown, exists); });
  if (shown.columns().data() != table.columns()->data() ||
      shown.values().size() != table.columns()->size()) {
    fail(ErrorCode::invalid_argument, "a modifier took away or replaced its row of table {}",
         table.name());
  }
  if (edit == Edit::erase) erase_row(row);
  if (edit != Edit::write) return;

  const std::span<Value> values = shown.values();
  if (const auto identity = table.identity(); identity && (!exists || !values[*identity].is_null()))
    identities_.settle(table, values[*identity]);
  for (std::size_t position = 0; position < values.size(); ++position)
    table.fit(position, values[position]);
  std::string row_key;
  table.make_row_key(values, row_key);
  if (row_key != row.row_key) {
    fail(ErrorCode::invalid_argument, "a modifier changed the key of row {} of table {}",
         engine::describe(write.key), table.name());
  }
  set_row(row, values, engine::pack_dynamic(std::move(shown.dynamic_columns())));
}

void RowEdits::check_precondition(const Write& write, const RowEdit& row) {
  const TableLayout& table = *row.table->layout;
  const auto refuse = [&](std::string_view because) {
    fail(ErrorCode::precondition_failed, "row {} of table {} {}", engine::describe(write.key),
         table.name(), because);
  };
  if (write.kind == WriteKind::require_absent) {
    if (row.latest()) refuse("exists");
    return;
  }
  const engine::Formula condition(*write.condition, *table.columns());
  if (condition.type().kind != Type::Kind::boolean) {
    fail(ErrorCode::type_mismatch, "the precondition {} is not BOOLEAN", write.condition->to_sql());
  }
  if (!row.latest()) refuse("does not exist");
  if (condition.evaluate(load(row, true).values()) != Value(true)) {
    refuse("does not meet " + write.condition->to_sql());
  }
}

}  // namespace regiondb::region
