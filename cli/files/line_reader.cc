#include "cli/files/line_reader.h"

#include <algorithm>

namespace regiondb::cli {

bool LineReader::has_more() {
  if (unread_.empty()) unread_ = block_ = source_.read_at(position_.offset);
  return !unread_.empty();
}

bool LineReader::append_line(std::string& text, std::size_t most_bytes) {
  const auto take = [&](std::size_t size) {
    text += unread_.substr(0, size);
    unread_.remove_prefix(size);
    position_.offset += size;
  };
  for (bool ended = false; !ended && has_more();) {
    if (text.size() > most_bytes) return false;
    const auto end = std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
    ended = end != unread_.end();
    take(end - unread_.begin() + (ended ? 1 : 0));
  }
  if (text.ends_with('\r') && has_more() && unread_.front() == '\n') take(1);
  ++position_.line;
  return true;
}

}  // namespace regiondb::cli
