#include "cli/sql/runner.h"

#include <cstdio>

#include "cli/failure.h"
#include "cli/output/console.h"
#include "cli/output/text.h"
#include "cli/sql/script_file.h"

namespace regiondb::cli {
namespace {

/// Shows the text around the error's place in `sql`, with a caret below.
void point_at(const Error& error, std::string_view sql) {
  constexpr std::size_t characters_before = 50;
  constexpr std::size_t characters_after = 25;
  for (std::uint32_t line = 1; line < error.line; ++line) sql.remove_prefix(sql.find('\n') + 1);
  sql = sql.substr(0, sql.find('\n'));
  if (sql.ends_with('\r')) sql.remove_suffix(1);

  const std::size_t preceding = error.column - 1;
  const std::size_t hidden = preceding - std::min(preceding, characters_before);
  sql.remove_prefix(first_characters(sql, hidden).size());
  const std::string_view before = first_characters(sql, preceding - hidden);
  sql.remove_prefix(before.size());
  const std::string_view after = first_characters(sql, characters_after);

  const std::string lead = (hidden > 0 ? "  ..." : "  ") + printable(before);
  tell(lead + std::string(after) + (after.size() < sql.size() ? "..." : ""));
  tell(std::string(display_width(lead), ' ') + '^');
}

}  // namespace

Runner::Runner(Backend& store, SessionOptions options, Format format, bool keep_going)
    : store_(store), format_(format), keep_going_(keep_going) {
  options.progress = [this](double done) { bar_->show(done); };
  store_.start_session(options);
}

bool Runner::run(Script& script) {
  while (true) {
    const Result<std::optional<Script::Piece>> piece = script.next();
    if (!piece.ok()) {
      report(piece.error());
    } else if (!piece.value()) {
      return true;
    } else if (run_statement(*piece.value())) {
      continue;
    }
    if (!keep_going_) return false;
  }
}

bool Runner::finish() {
  if (!in_transaction()) return true;
  store_.execute("ROLLBACK");
  tell_error("the input ended inside a transaction, which has been rolled back");
  return false;
}

bool Runner::run_statement(const Script::Piece& piece) {
  try {
    bar_.emplace("working");
    const std::unique_ptr<Answer> reply = store_.execute(piece.sql);
    bar_->clear();
    print_reply(*reply, format_);
    flush_output();
    return true;
  } catch (const Disconnected& failure) {
    if (format_ == Format::json) print_json_error(failure.error());
    throw;
  } catch (const Exception& failure) {
    bar_->clear();
    if (std::ferror(stdout) != 0) throw;  // No statement is at fault, and none could be answered.
    report(placed_in_script(failure.error(), piece));
    if (failure.error().line > 0 && format_ != Format::json) point_at(failure.error(), piece.sql);
    return false;
  }
}

void Runner::report(const Error& error) {
  any_failed_ = true;
  if (format_ == Format::json) print_json_error(error);
  flush_output();
  tell_error(error.to_string());
}

}  // namespace regiondb::cli
