#include "cli/output/console.h"

#include <cstdio>

#include "cli/failure.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

[[noreturn]] void fail_output() {
  if (errno == EPIPE) throw ClosedPipe();
  fail_system("write to", "standard output");
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), text.size(), 1, stdout) != 1) fail_output();
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_output();
}

void tell(std::string_view message) { std::fputs((printable(message) + '\n').c_str(), stderr); }

void tell_error(std::string_view message) { tell(fmt::format("error: {}", message)); }

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

}  // namespace regiondb::cli
