#include "cli/files/sheet.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/failure.h"
#include "cli/files/name_finder.h"
#include "cli/files/source.h"
#include "cli/output/console.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

/// A file with no header is refused without reading it all.
constexpr std::uint64_t last_header_line = 1000;

bool names_all(const Record& record, std::span<const std::string> key) {
  if (record.fault && record.fault->kind != Record::Fault::Kind::encoding) return false;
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

}  // namespace

Sheet::Sheet(File input, const Options& options)
    : file_name_(input.name()),
      file_(as_rereadable_utf8(std::move(input), options.encoding)),
      candidate_delimiters_(options.delimiter ? std::string(1, *options.delimiter) : ",;\t|"),
      decoded_(options.encoding.has_value()),
      dialect_{.trim = options.trim} {
  if (starts_as_utf16(file_.read_at(0))) {
    fail(ErrorCode::invalid_argument, "{} is UTF-16; give --encoding utf-16", file_name_);
  }
}

RecordReader Sheet::read_from_top(char delimiter) const {
  const bool marked = file_.read_at(0).starts_with(byte_order_mark);
  return {file_, {delimiter, true}, {.offset = marked ? byte_order_mark.size() : 0}};
}

void Sheet::find_header(std::span<const std::string> key) {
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
  for (std::size_t field = 0; field < header_.fields.size(); ++field) {
    if (trimmed(header_.fields[field].value_or("")).empty()) continue;
    names_.push_back(*header_.fields[field]);
    named_fields_.push_back(field);
    least_fields_ = field + 1;
  }
}

void Sheet::skip_column(std::size_t column) {
  skipped_fields_.insert(named_fields_[column]);
  names_.erase(names_.begin() + static_cast<std::ptrdiff_t>(column));
  named_fields_.erase(named_fields_.begin() + static_cast<std::ptrdiff_t>(column));
}

void Sheet::fail_for_lack_of_header(std::span<const std::string> key) const {
  RecordReader reader = read_from_top(candidate_delimiters_.front());
  const Record* const first = reader.next();
  if (first == nullptr)
    fail(ErrorCode::invalid_argument, "{} is empty: it has no header", file_name_);
  const std::string_view text =
      std::string_view(first->raw).substr(0, first->raw.find_first_of("\r\n"));
  const bool other_encoding = decoded_ || !is_utf8(text) || text.find('\0') != std::string::npos;
  fail(ErrorCode::invalid_argument, "{} has no header: no row names the key ({}); line {} is {}{}",
       file_name_, fmt::join(key, ", "), first->line, excerpt(text),
       other_encoding ? "; if it is text, it may need another --encoding" : "");
}

std::string Sheet::place(std::uint64_t line, std::optional<std::size_t> column) const {
  const std::string where = fmt::format("{}, line {}", file_name_, line);
  return column ? fmt::format("{}, column {}", where, trimmed(names_[*column])) : where;
}

std::string Sheet::place_of_field(const Record& record, std::size_t field) const {
  const auto named = std::ranges::find(named_fields_, field);
  if (named != named_fields_.end()) return place(record.line, named - named_fields_.begin());
  return fmt::format("{}, column {}", place(record.line), field + 1);
}

/// Leaves only the named fields, or says why the record is no row of this sheet.
std::optional<std::string> Sheet::fit_to_header(Record& record) const {
  if (record.fault) return place_of_field(record, record.fault->field) + ": " + record.fault->why;
  const std::size_t count = record.fields.size();
  if (count > header_.fields.size() || count < least_fields_) {
    return fmt::format("{}: the row has {}, but the header has {}",
                       place_of_field(record, std::min(count, header_.fields.size())),
                       counted(count, "field"), header_.fields.size());
  }
  std::size_t column = 0;
  for (std::size_t field = 0; field < count; ++field) {
    std::optional<std::string>& text = record.fields[field];
    if (column < names_.size() && named_fields_[column] == field) {
      record.fields[column++].swap(text);
    } else if (text && !trimmed(*text).empty() && !skipped_fields_.contains(field)) {
      return fmt::format("{}: {} stands in a column that has no name in the header",
                         place_of_field(record, field), excerpt(*text));
    }
  }
  record.fields.resize(column);
  return std::nullopt;
}

void Sheet::for_each_row(std::string activity, const Visit& visit, const Reject& reject) const {
  ProgressBar bar(std::move(activity));
  for_each_row(bar, visit, reject);
}

void Sheet::for_each_row(ProgressBar& bar, const Visit& visit, const Reject& reject) const {
  const auto size_bytes = static_cast<double>(file_.size_bytes());
  RecordReader reader(file_, dialect_, first_row_);
  while (Record* const record = reader.next()) {
    bar.show(static_cast<double>(reader.position().offset) / size_bytes);
    std::optional<std::string> fault = fit_to_header(*record);
    try {
      if (!fault) visit(*record);
    } catch (const BadRow& bad) {
      fault = place(record->line, bad.column) + ": " + bad.why;
    }
    if (!fault) continue;
    if (record->lost_place()) {
      fail(ErrorCode::invalid_argument, "{}", *fault);
    }
    bar.clear();
    reject(*record, *fault);
  }
}

}  // namespace regiondb::cli
