#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/output/console.h"
#include "regiondb/store.h"

namespace regiondb::cli {
namespace {

std::string program_help() {
  std::string text =
      "Usage: regiondb COMMAND [ARGUMENT...]\n\n"
      "An embedded region store whose secondary indexes are always exact.\n\n"
      "Commands:\n";
  for (const auto& [name, command] : commands()) {
    text += fmt::format("  {:<10}{}\n", name, command.summary);
  }
  return text +
         "\n'regiondb COMMAND --help' gives its options and an example.\n"
         "'regiondb --version' gives the versions of regiondb and RocksDB.\n";
}

Exit dispatch(const std::vector<std::string>& words) {
  if (words.empty()) fail_usage("COMMAND is missing");
  const std::string& name = words.front();
  if (name == "help" && words.size() > 1 && words[1] != "help")
    return dispatch({words[1], "--help"});
  if (name == "--help" || name == "-h" || name == "help") {
    print(program_help());
    return Exit::done;
  }
  if (name == "--version") {
    print(fmt::format("regiondb {} (RocksDB {})\n", version(), rocksdb_version()));
    return Exit::done;
  }
  if (!commands().contains(name)) fail_usage("no command named '{}'", name);
  const Command& command = commands().at(name);
  const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
  if (!arguments.has("help")) return command.run(arguments);
  print(help_text(command));
  return Exit::done;
}

/// A closed standard stream would lend its number to one of the store's files, and results would be
/// printed into that. Using such a stream still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

/// An address in the wrong place on a command line is quoted like any other word.
std::string without_passwords(std::string message, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const std::size_t scheme = word.find("://");
    const std::size_t at = word.rfind('@');
    if (scheme < at && at != std::string::npos)
      boost::replace_all(message, word.substr(scheme, at - scheme), "://...");
  }
  return message;
}

Exit run_program(const std::vector<std::string>& words) {
  occupy_closed_streams();
  // These become failed writes, so that the store is closed in good order.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Exit status = dispatch(words);
    flush_output();
    return status;
  } catch (const Signalled& ending) {
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  } catch (const UsageError& error) {
    const bool known = !words.empty() && commands().contains(words.front());
    tell_error(without_passwords(error.what(), words));
    tell(fmt::format("Try 'regiondb {}--help'.", known ? words.front() + " " : ""));
    return Exit::wrong_usage;
  } catch (const std::exception& error) {
    tell_error(without_passwords(error.what(), words));
  }
  return Exit::failed;
}

}  // namespace
}  // namespace regiondb::cli

int main(int argc, char** argv) {
  return static_cast<int>(regiondb::cli::run_program({argv + 1, argv + argc}));
}
