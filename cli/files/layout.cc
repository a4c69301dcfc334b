#include "cli/files/layout.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/files/name_finder.h"
#include "cli/files/values/field.h"
#include "cli/files/values/profile.h"
#include "cli/files/values/spellings.h"
#include "cli/output/text.h"
#include "regiondb/limits.h"

namespace regiondb::cli {
namespace {

void require_value(bool present, Form form, const Column& column, std::size_t position) {
  if (present || column.nullable) return;
  const char* const state = form == Form::absent ? "absent" : form == Form::null ? "null" : "empty";
  throw BadRow{fmt::format("the field is {}, but may not be NULL", state), position};
}

std::optional<std::string> why_text(const ColumnProfile& profile) {
  if (profile.may_have_decimal_commas()) return "with --decimal comma it would hold numbers";
  if (!profile.spoiler()) return std::nullopt;
  return fmt::format("line {} has {}", profile.spoiler()->line, excerpt(profile.spoiler()->text));
}

}  // namespace

Layout Layout::of_table(Sheet& sheet, const TableSpec& table, std::optional<std::size_t> hidden,
                        Conventions conventions, bool skip_unknown) {
  std::vector<Column> visible = table.columns;
  std::vector<std::string> key;
  for (const KeyColumn& part : table.key) {
    const std::size_t position = table.find_column(part.name).value();
    visible[position].nullable = false;
    if (position != hidden && part.name != table.identity_column) key.push_back(part.name);
  }
  if (hidden) visible.erase(visible.begin() + static_cast<std::ptrdiff_t>(*hidden));
  std::vector<std::string> names(visible.size());
  std::ranges::transform(visible, names.begin(), &Column::name);
  sheet.find_names(key, names);
  // Only a table with no key can hold a row of NULLs.
  if (table.hides_key && std::ranges::all_of(visible, &Column::nullable)) sheet.keep_null_rows();

  const NameFinder finder(names);
  Layout layout(sheet, conventions);
  while (layout.columns_.size() < sheet.names().size()) {
    const std::string& name = sheet.names()[layout.columns_.size()];
    if (const std::optional<std::size_t> position = finder.find(name)) {
      layout.add_column(visible[*position]);
    } else if (skip_unknown) {
      layout.notes_.push_back("skipped column " + excerpt(name));
      sheet.skip_column(layout.columns_.size());
    } else {
      sheet.refuse_column(layout.columns_.size(),
                          fmt::format("table {} has no column {}; --skip-unknown leaves it out",
                                      table.name, excerpt(name)));
    }
  }
  return layout;
}

Layout Layout::inferred(Sheet& sheet, std::span<const std::string> key, Conventions conventions,
                        const Sheet::Reject& reject) {
  sheet.find_names(key, {});
  if (key.empty()) sheet.keep_null_rows();
  Layout layout(sheet, conventions);
  std::vector<Column>& columns = layout.columns_;
  for (const std::string& name : sheet.names()) layout.add_column({std::string(trimmed(name))});
  const NameFinder finder(sheet.names());
  for (const std::string& name : key) {
    Column& column = columns[finder.find(name).value()];
    if (!std::exchange(column.nullable, false)) fail_usage("--key names {} twice", column.name);
    layout.key_.emplace_back(column.name);
  }

  std::vector<ColumnProfile> profiles(columns.size(), ColumnProfile(layout.conventions_));
  const auto add_row = [&](const Record& row) {
    for (std::size_t i = 0; i < columns.size(); ++i)
      require_value(row.fields[i].has_value(), row.form(i), columns[i], i);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (row.fields[i]) profiles[i].add(*row.fields[i], row.form(i), row.line);
    }
  };
  sheet.for_each_row("inferring types", add_row, reject);
  if (columns.empty())
    fail(ErrorCode::invalid_argument, "{}: no column has a name", sheet.place(1));

  for (const ColumnProfile& profile : profiles) layout.evidence_.push_back(profile.evidence());
  share_evidence(layout.evidence_);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].type = profiles[i].type(layout.evidence_[i]);
    if (const auto why = why_text(profiles[i]); why && columns[i].type == Type::varchar()) {
      layout.notes_.push_back(fmt::format("column {} is VARCHAR: {}", columns[i].name, *why));
    }
    // An ambiguity that nothing settles must show now, before there is a table.
    const auto& sample = profiles[i].first_ambiguous();
    try {
      if (sample) layout.read_value(sample->text, Form::unknown, i);
    } catch (const BadRow& bad) {
      reject({.line = sample->line}, sheet.place(sample->line, i) + ": " + bad.why);
    }
    // In plain digits, each BIGINT that is inferred has one spelling.
    const bool spelled_one_way = columns[i].type == Type::varchar() ||
                                 (columns[i].type == Type::bigint() && profiles[i].only_digits());
    if (!columns[i].nullable && !spelled_one_way) layout.keep_keys_apart(i);
  }
  return layout;
}

void Layout::keep_keys_apart(std::size_t column) {
  Spellings spellings;
  const auto add = [&](const Record& row) {
    const std::optional<std::string>& text = row.fields[column];
    if (text) spellings.add(read_value(text, row.form(column), column), *text, row.line);
  };
  sheet_->for_each_row("checking keys", add, [](const Record&, const std::string&) {});
  const auto lines = spellings.find_two_of_one_value();
  if (!lines) return;
  Column& key = columns_[column];
  notes_.push_back(fmt::format("column {} is VARCHAR: lines {} and {} differ in it, but not as {}",
                               key.name, lines->first, lines->second, key.type.to_sql()));
  key.type = Type::varchar();
}

void Layout::add_column(Column column) {
  const auto refuse = [&](const std::string& why) {
    fail(ErrorCode::invalid_argument, "{}: {}", sheet_->place(sheet_->line_naming(columns_.size())),
         why);
  };
  if (columns_.size() == limits::columns)
    refuse(fmt::format("a table has at most {} columns", limits::columns));
  if (!folded_names_.insert(fold_case(column.name)).second) {
    refuse(fmt::format("the {} names column {} twice",
                       sheet_->heading().empty() ? "file" : "header", column.name));
  }
  columns_.push_back(std::move(column));
}

bool Layout::is_empty(const Record& row) const {
  const auto blank = [](const auto& field) { return !field || field->empty(); };
  const auto never_blank = [](const Column& column) {
    const Type::Kind kind = column.type.kind;
    return !column.nullable && kind != Type::Kind::varchar && kind != Type::Kind::varbinary;
  };
  return row.forms.empty() && std::ranges::all_of(row.fields, blank) &&
         std::ranges::any_of(columns_, never_blank);
}

GivenRow Layout::read(const Record& row) {
  GivenRow given;
  given.values.reserve(columns_.size() + 1);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const bool is_absent = row.form(i) == Form::absent;
    if (is_absent) given.absent.push_back(i);
    given.values.push_back(is_absent ? columns_[i].default_value
                                     : read_value(row.fields[i], row.form(i), i));
  }
  return given;
}

Value Layout::read_value(const std::optional<std::string>& text, Form form, std::size_t column) {
  Value value;
  if (text) {
    Result<Value> read = read_field(*text, form, columns_[column].type, conventions_,
                                    [this, column] { return evidence_of(column); });
    if (!read.ok()) throw BadRow{read.error().message, column};
    value = std::move(read).value();
  }
  require_value(!value.is_null(), form, columns_[column], column);
  return value;
}

const Evidence& Layout::evidence_of(std::size_t column) {
  if (evidence_.empty()) {
    evidence_.resize(columns_.size());
    const auto observe = [&](const Record& row) {
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (row.fields[i] && row.form(i) != Form::number)
          observe_field(*row.fields[i], columns_[i].type, evidence_[i]);
      }
    };
    sheet_->for_each_row("checking spellings", observe, [](const Record&, const std::string&) {});
    share_evidence(evidence_);
  }
  return evidence_[column];
}

}  // namespace regiondb::cli
