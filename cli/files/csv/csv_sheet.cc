#include "cli/files/csv/csv_sheet.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cli/failure.h"
#include "cli/files/name_finder.h"
#include "cli/output/console.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

/// A file with no header is refused without reading it all.
constexpr std::uint64_t last_header_line = 1000;

bool is_misquoted(const Record& record) {
  return record.fault && record.fault->kind != Record::Fault::Kind::encoding;
}

bool names_all(const Record& record, std::span<const std::string> key) {
  if (is_misquoted(record)) return false;
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const auto& field : record.fields) names.push_back(field.value_or(""));
  const NameFinder finder(names);
  return std::ranges::all_of(
      key, [&](const std::string& name) { return finder.find(name).has_value(); });
}

bool may_precede_header(const Record* record) {
  return record != nullptr && record->line <= last_header_line && !record->lost_place();
}

bool has_padded_field(const Record& row) {
  return std::ranges::any_of(row.fields,
                             [](const auto& field) { return field && field->starts_with(' '); });
}

}  // namespace

CsvSheet::CsvSheet(std::unique_ptr<Source> source, const Options& options)
    : Sheet(std::move(source)),
      options_(options),
      candidate_delimiters_(options.delimiter ? std::string(1, *options.delimiter) : ",;\t|"),
      dialect_{.delimiter = candidate_delimiters_.front(), .trim = options.trim},
      first_row_{source_->start()} {}

RecordReader CsvSheet::read_from_top(char delimiter) const {
  return {*source_, {delimiter, true}, {source_->start()}};
}

void CsvSheet::find_names(std::span<const std::string> key, std::span<const std::string> columns) {
  options_.has_header ? find_header(key) : assume_header(key, columns);
  for (std::size_t field = 0; field < header_.fields.size(); ++field) {
    if (trimmed(header_.fields[field].value_or("")).empty()) continue;
    names_.push_back(*header_.fields[field]);
    named_fields_.push_back(field);
    least_fields_ = field + 1;
  }
}

void CsvSheet::find_header(std::span<const std::string> key) {
  for (const char delimiter : candidate_delimiters_) {
    RecordReader reader = read_from_top(delimiter);
    for (const Record* record = reader.next(); may_precede_header(record); record = reader.next()) {
      // With no key to seek, the header is the first line, cut by the separator that it has most
      // of.
      const bool is_wider = key.empty() && record->fields.size() > header_.fields.size() &&
                            record->line == header_.line;
      if (header_.line != 0 && record->line >= header_.line && !is_wider) break;
      if (!names_all(*record, key)) continue;
      header_ = *record;
      dialect_.delimiter = delimiter;
      first_row_ = reader.position();
    }
  }
  if (header_.line == 0) fail_for_lack_of_header(key);
  if (header_.fault) {
    fail(ErrorCode::invalid_argument, "{}: {}", place_of_field(header_, header_.fault->field),
         header_.fault->why);
  }
  if (!key.empty()) return;
  misfit_hint_ = fmt::format("; line {} was taken for the header, as it comes first", header_.line);
  // Under a title, which nothing else tells from a header, each line would pass for one field.
  if (header_.fields.size() > 1 || options_.delimiter) return;
  if (const std::vector<Shape> shapes = commonest_shapes(0); !shapes.empty()) {
    fail_on_header(fmt::format(
        "the header has one field, but {} separates the rows' fields; take out what is above the "
        "real header, or give --delimiter",
        excerpt({&shapes.front().delimiter, 1})));
  }
}

void CsvSheet::assume_header(std::span<const std::string> key,
                             std::span<const std::string> columns) {
  const std::vector<Shape> shapes = commonest_shapes(columns.size());
  if (shapes.size() > 1) {
    fail(ErrorCode::invalid_argument,
         "{}: either {} or {} could separate the fields; give --delimiter", source_->name(),
         excerpt({&shapes[0].delimiter, 1}), excerpt({&shapes[1].delimiter, 1}));
  }
  if (!shapes.empty()) dialect_.delimiter = shapes.front().delimiter;
  header_.line = 1;
  header_.fields.assign(columns.begin(), columns.end());
  if (!columns.empty()) {
    // Rows that end in a separator have one more field, with no name.
    if (!shapes.empty()) header_.fields.resize(shapes.front().fields);
    return;
  }

  RecordReader reader = read_from_top(dialect_.delimiter);
  const Record* const first = reader.next();
  if (first == nullptr) fail(ErrorCode::invalid_argument, "{} is empty", source_->name());
  const std::size_t count =
      shapes.empty() ? std::max<std::size_t>(first->fields.size(), 1) : shapes.front().fields;
  for (std::size_t i = 1; i <= count; ++i) header_.fields.emplace_back(fmt::format("column{}", i));
  if (!names_all(header_, key)) {
    fail(ErrorCode::invalid_argument,
         "with --no-header, --key takes names from column1 to column{}", count);
  }
}

/// The ways to cut the first rows into several fields that suit most of them. If the number of
/// `fields` is not known, it is 0, and more than half of those rows must agree on one.
std::vector<CsvSheet::Shape> CsvSheet::commonest_shapes(std::size_t fields) const {
  constexpr std::size_t most_rows = 100;
  std::vector<Shape> shapes;
  std::size_t most_agreeing = 0;
  for (const char delimiter : candidate_delimiters_) {
    RecordReader reader(*source_, {delimiter, true}, first_row_);
    std::map<std::size_t, std::size_t> rows_by_fields;
    std::size_t rows = 0;
    for (const Record* row = nullptr; rows < most_rows && (row = reader.next()) != nullptr;) {
      ++rows;
      if (row->lost_place()) break;
      const std::size_t count = row->fields.size();
      if (count < 2 || fields == 1 || is_misquoted(*row)) continue;
      const bool ends_in_separator = count == fields + 1 && !row->fields.back();
      if (fields == 0 || count == fields || ends_in_separator) ++rows_by_fields[count];
    }
    if (rows_by_fields.empty()) continue;
    const auto [count, agreeing] =
        *std::ranges::max_element(rows_by_fields, {}, [](const auto& x) { return x.second; });
    if (agreeing < most_agreeing || (fields == 0 && 2 * agreeing <= rows)) continue;
    if (std::exchange(most_agreeing, agreeing) < agreeing) shapes.clear();
    shapes.push_back({delimiter, count});
  }
  return shapes;
}

void CsvSheet::refuse_column(std::size_t /*column*/, const std::string& why) {
  fail_on_header(why);
}

void CsvSheet::fail_on_header(std::string_view why) const {
  fail(ErrorCode::invalid_argument, "{}: {}", place(header_.line), why);
}

void CsvSheet::skip_column(std::size_t column) {
  skipped_fields_.insert(named_fields_[column]);
  names_.erase(names_.begin() + static_cast<std::ptrdiff_t>(column));
  named_fields_.erase(named_fields_.begin() + static_cast<std::ptrdiff_t>(column));
}

void CsvSheet::fail_for_lack_of_header(std::span<const std::string> key) const {
  RecordReader reader = read_from_top(candidate_delimiters_.front());
  const Record* const first = reader.next();
  if (first == nullptr)
    fail(ErrorCode::invalid_argument, "{} is empty: it has no header", source_->name());
  const std::string_view text =
      std::string_view(first->raw).substr(0, first->raw.find_first_of("\r\n"));
  const bool other_encoding =
      options_.is_decoded || !is_utf8(text) || text.find('\0') != std::string::npos;
  fail(ErrorCode::invalid_argument, "{} has no header: no row names the key ({}); line {} is {}{}",
       source_->name(), fmt::join(key, ", "), first->line, excerpt(text),
       other_encoding ? "; if it is text, it may need another --encoding" : "");
}

std::string CsvSheet::place_of_field(const Record& record, std::size_t field) const {
  const auto named = std::ranges::find(named_fields_, field);
  if (named != named_fields_.end()) return place(record.line, named - named_fields_.begin());
  return fmt::format("{}, column {}", place(record.line), field + 1);
}

/// Leaves only the named fields, or says why the record is no row of this sheet.
std::optional<std::string> CsvSheet::fit_to_header(Record& record) const {
  if (record.fault) return place_of_field(record, record.fault->field) + ": " + record.fault->why;
  const std::size_t count = record.fields.size();
  const std::string_view model = options_.has_header ? "header" : "table";
  if (count > header_.fields.size() || count < least_fields_) {
    return fmt::format("{}: the row has {}, but the {} has {}{}",
                       place_of_field(record, std::min(count, header_.fields.size())),
                       counted(count, "field"), model,
                       options_.has_header ? header_.fields.size() : least_fields_, misfit_hint_);
  }
  std::size_t column = 0;
  for (std::size_t field = 0; field < count; ++field) {
    std::optional<std::string>& text = record.fields[field];
    if (column < names_.size() && named_fields_[column] == field) {
      record.fields[column++].swap(text);
    } else if (text && !trimmed(*text).empty() && !skipped_fields_.contains(field)) {
      return fmt::format("{}: {} stands in a column that has no name in the {}{}",
                         place_of_field(record, field), excerpt(*text), model, misfit_hint_);
    }
  }
  record.fields.resize(column);
  return std::nullopt;
}

void CsvSheet::read_rows(const Take& take) const {
  RecordReader reader(*source_, dialect_, first_row_);
  while (Record* const record = reader.next()) {
    take(*record, fit_to_header(*record), reader.position().offset);
  }
}

void CsvSheet::note_loaded(const Record& row) {
  if (second_header_ == 0 && std::ranges::equal(row.fields, names_)) second_header_ = row.line;
  if (!options_.has_header && row.line == 1 && names_all(row, names_)) second_header_ = row.line;
  if (null_row_ == 0 &&
      std::ranges::count(row.fields, std::optional<std::string>()) == std::ssize(row.fields))
    null_row_ = row.line;
  padded_ = padded_ || has_padded_field(row);
}

std::vector<std::string> CsvSheet::notes() const {
  std::vector<std::string> notes;
  if (header_.line > 1) {
    notes.push_back(
        fmt::format("took line {} for the header, and skipped what is above", header_.line));
  }
  if (second_header_ != 0) {
    notes.push_back(fmt::format("line {} {}, and was loaded as a row", second_header_,
                                options_.has_header ? "repeats the header" : "names the columns"));
  }
  if (null_row_ != 0) {
    notes.push_back(fmt::format(
        "line {}, and any other with no values, was loaded as a row of NULLs", null_row_));
  }
  // As in a file whose separator is really a comma and a space.
  const bool seems_padded =
      !options_.has_header || header_.raw.find(std::string{delimiter(), ' '}) != std::string::npos;
  if (padded_ && seems_padded && !options_.trim) {
    notes.emplace_back(
        "spaces follow the separators, and are data in text; --trim would drop them");
  }
  return notes;
}

}  // namespace regiondb::cli
