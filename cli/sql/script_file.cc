#include "cli/sql/script_file.h"

#include "cli/failure.h"
#include "cli/output/text.h"

namespace regiondb::cli {

std::string read_start(File& input) {
  std::string start;
  while (start.size() < byte_order_mark.size() && byte_order_mark.starts_with(start)) {
    const std::string block = input.read();
    if (block.empty()) break;
    start += block;
  }
  if (starts_as_utf16(start)) {
    fail(ErrorCode::invalid_argument, "{} is UTF-16; save it as UTF-8", input.name());
  }
  return start.starts_with(byte_order_mark) ? start.substr(byte_order_mark.size()) : start;
}

Error placed_in_script(Error error, const Script::Piece& piece) {
  if (error.line == 0) {
    error.line = 1;
    error.column = 1;
  }
  if (error.line == 1) error.column += piece.column - 1;
  error.line += piece.line - 1;
  return error;
}

}  // namespace regiondb::cli
