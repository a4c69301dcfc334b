#include "cli/files/staging.h"

#include <algorithm>
#include <utility>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

/// Rows go to the store in batches, since it may be a round trip away.
constexpr std::size_t batch_rows = 1000;
constexpr std::size_t batch_bytes = std::size_t{256} << 10;

bool blames_row(const Error& error) {
  return error.code != ErrorCode::io && error.code != ErrorCode::corruption;
}

}  // namespace

Staging::Staging(std::unique_ptr<Load> load, const TableSpec& table,
                 const std::vector<std::string>& columns)
    : load_(std::move(load)) {
  std::vector<std::size_t> positions(table.columns.size(), columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    positions[table.find_column(columns[i]).value()] = i;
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
  Rows rows;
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
    std::optional<std::vector<Value>> values = convert(record);
    if (!values) return;
    bytes += record.raw.size() + values->size() * sizeof(Value);
    rows.push_back(std::move(*values));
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

std::vector<Result<void>> Staging::add(Rows rows) {
  if (!lacking_) return load_->add(rows);
  std::vector<Result<void>> outcomes = require_existing(rows);
  Rows existing;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (outcomes[i].ok()) existing.push_back(std::move(rows[i]));
  }
  const std::vector<Result<void>> added = load_->add(existing);
  auto next = added.begin();
  for (Result<void>& outcome : outcomes) {
    if (outcome.ok()) outcome = *next++;
  }
  return outcomes;
}

std::vector<Result<void>> Staging::require_existing(const Rows& rows) {
  const Error is_new{
      ErrorCode::constraint,
      fmt::format("the row is new, and the file lacks column {}, which may not be NULL",
                  *lacking_)};
  std::vector<Result<void>> outcomes(rows.size(), is_new);
  // A key that the store is to complete is a new one.
  if (std::ranges::max(key_positions_) >= rows.front().size()) return outcomes;
  std::vector<Key> keys(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::size_t position : key_positions_) keys[i].push_back(rows[i][position]);
  }
  const std::vector<Result<bool>> found = load_->find(keys);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!found[i].ok()) {
      outcomes[i] = found[i].error();
    } else if (found[i].value()) {
      outcomes[i] = {};
    }
  }
  return outcomes;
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
