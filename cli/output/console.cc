#include "cli/output/console.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/failure.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

[[noreturn]] void fail_output() {
  if (errno == EPIPE) throw Signalled{SIGPIPE};
  fail_system("write to", "standard output");
}

void write_output(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stdout) != 1) fail_output();
}

}  // namespace

bool prints_to_terminal() {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  return terminal;
}

void print(std::string_view text) {
  if (!prints_to_terminal()) return write_output(text);
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    write_output(printable(text.substr(0, end)) + '\n');
    text.remove_prefix(end + 1);
  }
  write_output(printable(text));
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_output();
}

void tell(std::string_view message) { std::fputs((printable(message) + '\n').c_str(), stderr); }

void tell_error(std::string_view message) { tell(fmt::format("error: {}", message)); }

std::string noun_for(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return std::string(one);
  return many.empty() ? std::string(one) + 's' : std::string(many);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, noun_for(count, one, many));
}

}  // namespace regiondb::cli
