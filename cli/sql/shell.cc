#include "cli/sql/shell.h"

#include <fmt/format.h>

#include <cstdlib>

#include "cli/failure.h"
#include "cli/output/console.h"
#include "cli/output/text.h"
#include "cli/sql/completion.h"
#include "cli/sql/line_editor.h"

namespace regiondb::cli {
namespace {

std::string history_path() {
  const char* const home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.regiondb_history";
}

bool asks_to_leave(std::string_view line) {
  const std::string word = fold_case(trimmed(line.substr(0, line.find_last_not_of("; \t\n") + 1)));
  return word == "quit" || word == "exit";
}

/// Reads and runs lines until no statement is left open. False if the user leaves.
bool converse(LineEditor& editor, Runner& runner) {
  using Kind = LineEditor::Line::Kind;
  Script script;
  std::string entry;
  LineEditor::Line line;
  do {
    const char* const prompt = runner.in_transaction() ? "regiondb*> " : "regiondb> ";
    line = editor.read(entry.empty() ? prompt : "     ...> ");
    if (entry.empty() && asks_to_leave(line.text)) return false;
    entry += line.text;
    script.append(line.text);
  } while (line.kind == Kind::text && runner.run(script) && script.incomplete());

  entry.erase(entry.find_last_not_of(" \t\n") + 1);
  if (!entry.empty()) editor.remember(entry);
  if (line.kind == Kind::end && script.incomplete()) {
    tell("note: the last statement had no semicolon, and was not run");
  }
  return line.kind != Kind::end;
}

}  // namespace

void run_shell(Backend& store, bool as_tenant, Runner& runner) {
  tell(fmt::format("regiondb {}. Statements end with ';'. Tab completes, Ctrl-D leaves.",
                   version()));
  LineEditor editor(history_path(), [&](std::string_view line) {
    try {
      return complete_sql(store, as_tenant, line);
    } catch (const Disconnected&) {
      // It must not pass through libedit. The next statement or prompt reports it.
      return LineEditor::Completions();
    }
  });
  while (converse(editor, runner)) {
  }
}

}  // namespace regiondb::cli
