#include <algorithm>
#include <deque>
#include <utility>

#include "query/syntax/builder.h"
#include "regiondb/limits.h"
#include "regiondb/session.h"

namespace regiondb {

/// Looks at each byte once, and knows just enough of SQL to tell which semicolons end a statement.
struct Script::State {
  enum class Within : std::uint8_t { code, quotation, line_comment, block_comment };

  std::deque<Result<std::optional<Piece>>> ready;
  Piece piece;
  /// The statement was too long and has been reported.
  bool skipping = false;
  engine::Place place{1, 1};
  Within within = Within::code;
  char quote = 0;
  /// The last byte, if it could be the first half of a comment's start or end.
  char previous = 0;

  [[nodiscard]] bool started() const { return skipping || !piece.sql.empty(); }

  void end_statement() {
    if (!piece.sql.empty()) ready.emplace_back(std::optional(std::move(piece)));
    piece = {};
    skipping = false;
  }

  void keep(char byte) {
    if (skipping) return;
    if (piece.sql.empty()) piece = {"", place.line, place.column};
    if (piece.sql.size() < limits::statement_bytes) {
      piece.sql += byte;
      return;
    }
    ready.emplace_back(
        Error{ErrorCode::limit_exceeded,
              fmt::format("a statement has more than {} bytes", limits::statement_bytes),
              piece.line, piece.column});
    piece = {};
    skipping = true;
  }

  void take_code(char before, char byte) {
    if (byte == ';') return end_statement();
    if ((before == '-' || before == '/') && (byte == before || (before == '/' && byte == '*'))) {
      within = byte == '*' ? Within::block_comment : Within::line_comment;
      previous = 0;
      // A comment does not start a statement.
      if (piece.sql.size() == 1) return piece.sql.clear();
    } else if (byte == '\'' || byte == '"') {
      within = Within::quotation;
      quote = byte;
    }
    if (started() || (byte != ' ' && (byte < '\t' || byte > '\r'))) keep(byte);
    if (piece.sql == query::byte_order_mark) {
      piece.sql.clear();
      --place.column;
    }
  }

  void take(char byte) {
    const char before = std::exchange(previous, byte);
    if (within == Within::code) {
      take_code(before, byte);
    } else {
      if (started()) keep(byte);
      if ((within == Within::quotation && byte == quote) ||
          (within == Within::line_comment && byte == '\n') ||
          (within == Within::block_comment && before == '*' && byte == '/')) {
        within = Within::code;
        previous = 0;
      }
    }
    query::advance(place, byte);
  }
};

Script::Script() : state_(std::make_unique<State>()) {}
Script::Script(Script&& other) noexcept = default;
Script& Script::operator=(Script&& other) noexcept = default;
Script::~Script() = default;

void Script::append(std::string_view text) {
  for (const char byte : text) state_->take(byte);
}

void Script::finish() {
  // A comment that is never closed may have swallowed statements, so it has to fail as one.
  if (state_->within == State::Within::block_comment && !state_->started()) {
    state_->piece.sql = "/*";
  }
  state_->end_statement();
  state_->within = State::Within::code;
  state_->previous = 0;
}

Result<std::optional<Script::Piece>> Script::next() {
  if (state_->ready.empty()) return std::optional<Piece>();
  auto first = std::move(state_->ready.front());
  state_->ready.pop_front();
  return first;
}

bool Script::incomplete() const {
  return state_->started() || state_->within == State::Within::block_comment;
}

std::span<const std::string_view> Script::keywords() {
  static const auto keywords = [] {
    std::vector<std::string_view> all = query::grammar_keywords();
    for (const auto& more : {query::type_names(), engine::function_names()}) {
      all.insert(all.end(), more.begin(), more.end());
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }();
  return keywords;
}

}  // namespace regiondb
