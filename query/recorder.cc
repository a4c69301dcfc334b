#include "query/recorder.h"

#include <chrono>

#include "engine/failure.h"
#include "engine/value/text.h"
#include "query/syntax/scanner.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {
namespace {

/// Without its comments and its semicolon.
std::string with_parameters(std::string_view sql, std::span<const Value> parameters) {
  if (sql.starts_with(byte_order_mark)) sql.remove_prefix(byte_order_mark.size());
  const std::string terminated(sql);
  std::string text;
  std::size_t next = 0;
  for (std::string_view rest = terminated;;) {
    std::string_view piece = rest;
    const Lexeme lexeme = take_lexeme(rest);
    piece.remove_suffix(rest.size());
    if (lexeme == Lexeme::end) return text;
    if (lexeme == Lexeme::blank || lexeme == Lexeme::parameter || piece == ";") {
      if (!text.empty() && !text.ends_with(' ')) text += ' ';
    } else {
      text += piece;
    }
    if (lexeme != Lexeme::parameter) continue;
    text += parameters[piece == "?" ? next++ : parameter_number(piece) - 1U].to_sql() + ' ';
  }
}

}  // namespace

Recorder::~Recorder() {
  if (!held_.empty()) std::ignore = engine::guarded([&] { record("ROLLBACK", {}, false, false); });
}

std::string Recorder::line_of(std::string_view sql, std::span<const Value> parameters) const {
  const auto& clock = store_.options().clock;
  const Timestamp now =
      clock ? clock() : std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now());
  std::string line = with_parameters(sql, parameters);
  if (!line.ends_with(' ')) line += ' ';
  return fmt::format("{}/*@ {}{} */;\n", line, Value(now).to_string(),
                     session_.tenant ? " tenant=" + engine::to_hex(*session_.tenant) : "");
}

void Recorder::record(std::string_view sql, std::span<const Value> parameters, bool failed,
                      bool in_transaction) {
  // A COMMIT that met a conflict would meet none when it is repeated alone.
  const bool was_rolled_back = failed && !in_transaction && !held_.empty();
  held_ += was_rolled_back ? line_of("ROLLBACK", {}) : line_of(sql, parameters);
  if (!in_transaction) append_(std::exchange(held_, {}));
}

}  // namespace regiondb::query
