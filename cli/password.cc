#include "cli/password.h"

#include "cli/failure.h"
#include "cli/file.h"

namespace regiondb::cli {

std::string password_in(const std::string& path) {
  constexpr std::size_t most_bytes = 1024;
  File file = File::open(path);
  std::string text;
  while (text.size() <= most_bytes && text.find('\n') == std::string::npos) {
    const std::string block = file.read();
    if (block.empty()) break;
    text += block;
  }
  text = text.substr(0, text.find_first_of("\r\n"));
  if (text.empty() || text.size() > most_bytes) {
    fail(ErrorCode::invalid_argument, "the first line of {} must be a password of 1 to {} bytes",
         file.name(), most_bytes);
  }
  return text;
}

}  // namespace regiondb::cli
