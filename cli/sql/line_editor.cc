#include "cli/sql/line_editor.h"

#include <histedit.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>

#include "cli/output/console.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

constexpr int history_entries = 1000;

editline* start_editor(std::FILE* screen) {
  // Under any other character set, libedit drops what is not ASCII.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  return el_init("regiondb", stdin, screen, stderr);
}

std::string common_start(const std::vector<std::string>& words) {
  std::string start = words.front();
  for (const std::string& word : words) {
    start.erase(std::ranges::mismatch(start, word).in1, start.end());
  }
  while (!is_utf8(start)) start.pop_back();
  return start;
}

}  // namespace

LineEditor::LineEditor(std::string history_path, Completer completer)
    : history_path_(std::move(history_path)),
      completer_(std::move(completer)),
      screen_(prints_to_terminal() ? stdout : stderr),
      history_(history_init(), history_end),
      editor_(start_editor(screen_), el_end) {
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, history_entries);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  history(history_.get(), &event, H_LOAD, history_path_.c_str());

  const auto prompt = [](EditLine* editor) { return owner_of(editor).prompt_.data(); };
  const auto complete = [](EditLine* editor, int) { return owner_of(editor).complete(); };
  const auto interrupt = [](EditLine* editor, int) -> unsigned char {
    owner_of(editor).interrupted_ = true;
    return CC_EOF;
  };
  EditLine* const editor = editor_.get();
  el_set(editor, EL_CLIENTDATA, this);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, history_.get());
  el_set(editor, EL_PROMPT, +prompt);
  el_wset(editor, EL_ADDFN, L"complete", L"Complete a word", +complete);
  el_wset(editor, EL_ADDFN, L"interrupt", L"Drop the statement", +interrupt);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  // While a line is edited, Ctrl-C is a key like any other, and not a signal.
  el_set(editor, EL_SETTY, "-d", "intr=", "-intr", nullptr);
  el_set(editor, EL_BIND, "^C", "interrupt", nullptr);
}

LineEditor& LineEditor::owner_of(editline* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

LineEditor::Line LineEditor::read(std::string prompt) {
  prompt_ = std::move(prompt);
  interrupted_ = false;
  // libedit would show the prompt first, and a key pressed in between would miss the editor.
  el_set(editor_.get(), EL_PREP_TERM, 1);
  int count = 0;
  const char* const text = el_gets(editor_.get(), &count);
  if (text != nullptr && count > 0) return {Line::Kind::text, text};
  std::fputs(interrupted_ ? "^C\n" : "\n", screen_);
  return {interrupted_ ? Line::Kind::interrupt : Line::Kind::end};
}

void LineEditor::remember(const std::string& entry) {
  HistEvent event;
  history(history_.get(), &event, H_ENTER, entry.c_str());
  history(history_.get(), &event, H_SAVE, history_path_.c_str());
}

unsigned char LineEditor::complete() {
  const LineInfo* const line = el_line(editor_.get());
  const std::string before(line->buffer, line->cursor);
  const auto [typed_bytes, words] = completer_(before);
  if (typed_bytes == 0) {
    el_insertstr(editor_.get(), "\t");
    return CC_REFRESH;
  }
  if (words.empty()) return CC_ERROR;

  const std::string typed = before.substr(before.size() - typed_bytes);
  const std::string start = common_start(words);
  if (words.size() == 1 || start.size() > typed.size()) {
    el_deletestr(editor_.get(), static_cast<int>(std::mbstowcs(nullptr, typed.c_str(), 0)));
    el_insertstr(editor_.get(), start.c_str());
    return CC_REFRESH;
  }
  std::string list = "\n";
  for (const std::string& word : words) list += printable(word) + "  ";
  std::fputs((list + '\n').c_str(), screen_);
  return CC_REDISPLAY;
}

}  // namespace regiondb::cli
