#include "cli/files/sheet.h"

#include "cli/failure.h"
#include "cli/output/text.h"

namespace regiondb::cli {

std::string Sheet::place(std::uint64_t line, std::optional<std::size_t> column) const {
  const std::string where = fmt::format("{}, line {}", source_->name(), line);
  return column ? fmt::format("{}, column {}", where, trimmed(names_[*column])) : where;
}

void Sheet::for_each_row(std::string activity, const Visit& visit, const Reject& reject) const {
  ProgressBar bar(std::move(activity));
  for_each_row(bar, visit, reject);
}

void Sheet::for_each_row(ProgressBar& bar, const Visit& visit, const Reject& reject) const {
  read_rows([&](const Record& record, std::optional<std::string> fault, std::uint64_t end) {
    bar.show(source_->share_before(end));
    try {
      if (!fault) visit(record);
    } catch (const BadRow& bad) {
      fault = place(record.line, bad.column) + ": " + bad.why;
    }
    if (!fault) return;
    if (record.lost_place()) fail(ErrorCode::invalid_argument, "{}", *fault);
    bar.clear();
    reject(record, *fault);
  });
}

}  // namespace regiondb::cli
