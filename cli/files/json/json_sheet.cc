#include "cli/files/json/json_sheet.h"

#include <algorithm>
#include <utility>

#include "cli/failure.h"
#include "cli/files/line_reader.h"
#include "cli/files/name_finder.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

Result<std::vector<Member>> members_with_names(std::string_view line) {
  Result<std::vector<Member>> members = members_of(line);
  const auto is_too_long = [](const Member& x) { return x.name.size() > limits::name_bytes; };
  if (!members.ok() || std::ranges::none_of(members.value(), is_too_long)) return members;
  return Error{ErrorCode::limit_exceeded,
               fmt::format("a field's name has more than {} bytes", limits::name_bytes)};
}

}  // namespace

void JsonSheet::find_names(std::span<const std::string> key,
                           std::span<const std::string> /*columns*/) {
  std::unordered_map<std::string, std::shared_ptr<Use>> by_folded_name;
  const auto add_name = [&](const std::string& name, std::uint64_t line) {
    if (uses_by_spelling_.size() == max_record_fields) {
      fail(ErrorCode::limit_exceeded, "{}: the file's fields have more than {} names", place(line),
           max_record_fields);
    }
    std::shared_ptr<Use>& use = by_folded_name[fold_case(name)];
    if (!use) {
      use = uses_.emplace_back(std::make_shared<Use>(Use{line}));
      names_.push_back(name);
      if (trimmed(name).empty()) refuse_column(names_.size() - 1, "a field has no name");
    }
    uses_by_spelling_[name] = use;
  };
  ProgressBar bar("finding columns");
  read_lines(
      [&](const Record& record, const Result<std::vector<Member>>& members, std::uint64_t end) {
        bar.show(source_->share_before(end));
        if (!members.ok()) return;
        for (const Member& member : members.value()) {
          if (!uses_by_spelling_.contains(member.name)) add_name(member.name, record.line);
        }
      });
  // Then each line is at fault by itself for lacking the key, and an empty file is not.
  const NameFinder finder(names_);
  for (const std::string& name : key) {
    if (!finder.find(name)) add_name(name, 1);
  }
}

void JsonSheet::skip_column(std::size_t column) {
  names_.erase(names_.begin() + static_cast<std::ptrdiff_t>(column));
  uses_.erase(uses_.begin() + static_cast<std::ptrdiff_t>(column));
}

void JsonSheet::refuse_column(std::size_t column, const std::string& why) {
  uses_[column]->refusal = why;
  skip_column(column);
}

void JsonSheet::read_lines(const TakeLine& take) const {
  LineReader lines(*source_, {source_->start()});
  for (Record record; lines.has_more(); record.raw.clear()) {
    record.line = lines.position().line;
    // An escape such as \u0001 takes six bytes for one, where the limit allows for two.
    for (std::size_t most_bytes = max_record_bytes; !lines.append_line(record.raw, most_bytes);
         most_bytes *= 3) {
      if (most_bytes == max_record_bytes && record.raw.find("\\u") != std::string::npos) continue;
      fail(ErrorCode::limit_exceeded, "{}: the line is longer than {} MB", place(record.line),
           most_bytes >> 20);
    }
    if (record.raw.find_first_not_of(" \t\r\n") == std::string::npos) continue;
    take(record, members_with_names(record.raw), lines.position().offset);
  }
}

void JsonSheet::read_rows(const Take& take) const {
  std::unordered_map<const Use*, std::size_t> columns;
  for (std::size_t i = 0; i < uses_.size(); ++i) columns[uses_[i].get()] = i;

  const auto fill = [&](Record& record,
                        Result<std::vector<Member>>& members) -> std::optional<std::string> {
    if (!members.ok()) return place(record.line) + ": " + members.error().message;
    record.fields.assign(names_.size(), std::nullopt);
    record.forms.assign(names_.size(), Form::absent);
    for (Member& member : members.value()) {
      const auto use = uses_by_spelling_.find(member.name);
      if (use == uses_by_spelling_.end())
        fail(ErrorCode::io, "{} changed while it was being read", source_->name());
      if (!use->second->refusal.empty()) return place(record.line) + ": " + use->second->refusal;
      const auto found = columns.find(use->second.get());
      if (found == columns.end()) continue;
      const std::size_t column = found->second;
      if (std::exchange(record.forms[column], member.form) != Form::absent)
        return place(record.line, column) + ": the line names it twice";
      if (member.form != Form::null) record.fields[column] = std::move(member.text);
    }
    return std::nullopt;
  };
  read_lines([&](Record& record, Result<std::vector<Member>> members, std::uint64_t end) {
    take(record, fill(record, members), end);
  });
}

}  // namespace regiondb::cli
