#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct editline;
struct history;

namespace regiondb::cli {

/// Reads lines from the terminal through libedit, with history and completion.
class LineEditor {
 public:
  /// What may replace the last `typed_bytes` before the cursor.
  struct Completions {
    std::size_t typed_bytes = 0;
    std::vector<std::string> words{};
  };
  /// Is given the line up to the cursor.
  using Completer = std::function<Completions(std::string_view)>;

  struct Line {
    enum class Kind : std::uint8_t { text, interrupt, end };
    Kind kind = Kind::text;
    std::string text{};
  };

  /// History lasts only for the run if `history_path` is empty or cannot be written.
  LineEditor(std::string history_path, Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  Line read(std::string prompt);
  void remember(const std::string& entry);

 private:
  static LineEditor& owner_of(editline* editor);
  unsigned char complete();

  std::string history_path_;
  Completer completer_;
  std::string prompt_;
  bool interrupted_ = false;
  std::FILE* screen_;
  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
};

}  // namespace regiondb::cli
