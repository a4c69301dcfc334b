#include "cli/files/staging.h"

#include <algorithm>
#include <utility>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

/// Rows go to the store in batches, since it may be a round trip away.
constexpr std::size_t batch_rows = 1000;
constexpr std::size_t batch_bytes = std::size_t{256} << 10;

std::size_t bytes_in(const Value& value) {
  if (value.is<Bytes>()) return value.as<Bytes>().data.size();
  return value.is<std::string>() ? value.as<std::string>().size() : 0;
}

bool blames_row(const Error& error) {
  return error.code != ErrorCode::io && error.code != ErrorCode::corruption;
}

}  // namespace

Staging::Staging(std::unique_ptr<Load> load, const TableSpec& table,
                 const std::vector<std::string>& columns, Fetch fetch)
    : load_(std::move(load)), fetch_(std::move(fetch)) {
  std::vector<std::size_t> positions(table.columns.size(), columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t position = table.find_column(columns[i]).value();
    positions[position] = i;
    columns_.push_back(table.columns[position]);
  }
  for (const KeyColumn& part : table.key) {
    key_positions_.push_back(positions[table.find_column(part.name).value()]);
  }
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Column& column = table.columns[i];
    if (positions[i] == columns.size() && !column.nullable && column.default_value.is_null() &&
        column.name != table.identity_column) {
      lacking_ = column.name;
    }
  }
}

void Staging::add_rows(const Sheet& sheet, const Convert& convert, const Sheet::Reject& reject) {
  ProgressBar bar("reading");
  std::vector<Record> waiting;
  std::vector<GivenRow> rows;
  std::size_t bytes = 0;
  const auto settle = [&] {
    if (waiting.empty()) return;
    bytes = 0;
    const std::vector<Record> records = std::exchange(waiting, {});
    const std::vector<Result<void>> added = add(std::exchange(rows, {}));
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (added[i].ok()) continue;
      if (!blames_row(added[i].error())) added[i].value();
      bar.clear();
      reject(records[i], sheet.place(records[i].line) + ": " + added[i].error().message);
    }
  };
  const auto hold = [&](const Record& record) {
    std::optional<GivenRow> row = convert(record);
    if (!row) return;
    bytes += record.raw.size() + row->values.size() * sizeof(Value);
    rows.push_back(std::move(*row));
    waiting.push_back({.line = record.line, .raw = record.raw});
    if (rows.size() >= batch_rows || bytes >= batch_bytes) settle();
  };
  // A fault in a waiting row comes before whatever is found later.
  try {
    sheet.for_each_row(bar, hold, [&](const Record& record, const std::string& why) {
      settle();
      reject(record, why);
    });
  } catch (const Exception&) {
    settle();
    throw;
  }
  settle();
}

std::vector<Result<void>> Staging::add(std::vector<GivenRow> rows) {
  const std::vector<Result<bool>> found = find(rows);
  std::vector<Result<void>> outcomes(rows.size());
  std::vector<std::size_t> positions;
  std::vector<std::vector<Value>> whole;
  std::size_t fetched_bytes = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    outcomes[i] = complete(rows[i], found[i]);
    if (outcomes[i].ok()) {
      for (const std::size_t field : rows[i].absent)
        fetched_bytes += bytes_in(rows[i].values[field]);
      positions.push_back(i);
      whole.push_back(std::move(rows[i].values));
    }
    if (i + 1 < rows.size() && fetched_bytes < batch_bytes) continue;
    const std::vector<Result<void>> added = load_->add(std::exchange(whole, {}));
    for (std::size_t j = 0; j < added.size(); ++j) outcomes[positions[j]] = added[j];
    positions.clear();
    fetched_bytes = 0;
  }
  return outcomes;
}

/// Whether each row exists, if that matters to any.
std::vector<Result<bool>> Staging::find(const std::vector<GivenRow>& rows) {
  const auto has_absent = [](const GivenRow& row) { return !row.absent.empty(); };
  // A key that the store is to complete is a new one.
  if ((!lacking_ && std::ranges::none_of(rows, has_absent)) ||
      std::ranges::max(key_positions_) >= columns_.size()) {
    return std::vector<Result<bool>>(rows.size(), false);
  }
  std::vector<Key> keys;
  keys.reserve(rows.size());
  for (const GivenRow& row : rows) keys.push_back(key_of(row));
  return load_->find(keys);
}

Result<void> Staging::complete(GivenRow& row, const Result<bool>& exists) const {
  const auto lacks = [](std::string_view what, const std::string& column) {
    return Error{ErrorCode::constraint,
                 fmt::format("{} lacks column {}, which may not be NULL", what, column)};
  };
  if (exists.ok() && exists.value()) {
    if (row.absent.empty()) return {};
    fetch_(key_of(row), [&](const Row& stored) {
      for (const std::size_t i : row.absent) row.values[i] = stored[columns_[i].name];
    });
  } else if (exists.ok() && lacking_) {
    return lacks("the row is new, and the file", *lacking_);
  }
  for (const std::size_t i : row.absent) {
    if (row.values[i].is_null() && !columns_[i].nullable)
      return lacks("the line", columns_[i].name);
  }
  return exists.ok() ? Result<void>() : exists.error();
}

Key Staging::key_of(const GivenRow& row) const {
  Key key;
  key.reserve(key_positions_.size());
  for (const std::size_t position : key_positions_) key.push_back(row.values[position]);
  return key;
}

LoadReport Staging::store(const JobOptions& job) {
  try {
    return load_->finish(job);
  } catch (const Exception& failure) {
    fail(failure.error().code,
         "{}; some whole rows may be stored, so import the file again once that is mended",
         failure.error().message);
  }
}

}  // namespace regiondb::cli
