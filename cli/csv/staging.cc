#include "cli/csv/staging.h"

#include <algorithm>

#include "cli/csv/sheet.h"
#include "cli/failure.h"

namespace regiondb::cli {
namespace {

template <typename T>
T blaming_row(Result<T>&& result) {
  if (!result.ok() && result.error().code != ErrorCode::io &&
      result.error().code != ErrorCode::corruption) {
    throw BadRow{result.error().message};
  }
  return std::move(result).value();
}

}  // namespace

Staging::Staging(Table table, const std::vector<std::string>& columns)
    : table_(std::move(table)), loader_(table_.loader(columns).value()) {
  const TableSpec spec = table_.schema().value()->table;
  std::vector<std::size_t> positions(spec.columns.size(), columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    positions[spec.find_column(columns[i]).value()] = i;
  for (const KeyColumn& part : spec.key) {
    key_positions_.push_back(positions[spec.find_column(part.name).value()]);
  }
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Column& column = spec.columns[i];
    if (positions[i] == columns.size() && !column.nullable && column.default_value.is_null() &&
        column.name != spec.identity_column) {
      lacking_ = column.name;
    }
  }
}

void Staging::add(std::span<const Value> values) {
  if (lacking_) require_existing_row(values);
  blaming_row(loader_.add(values));
}

void Staging::require_existing_row(std::span<const Value> values) const {
  Key key;
  for (const std::size_t position : key_positions_) {
    if (position < values.size()) key.push_back(values[position]);
  }
  // A key that the store is to complete is a new one.
  if (key.size() == key_positions_.size() && blaming_row(table_.get(key))) return;
  throw BadRow{fmt::format("the row is new, and the file lacks column {}, which may not be NULL",
                           *lacking_)};
}

LoadReport Staging::store(const JobOptions& job) {
  const Result<LoadReport> report = loader_.finish(job);
  if (report.ok()) return report.value();
  fail(report.error().code,
       "{}; some whole rows may be stored, so import the file again once that is mended",
       report.error().message);
}

}  // namespace regiondb::cli
