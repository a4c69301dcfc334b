#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A subcommand is a value that its own file registers:
//
//   const Registration verify_command({.name = "verify", .positionals = {{"STORE"}}, ...});
//
// Parsing, usage errors and `--help` all follow from that value.

namespace regiondb::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, wrong_usage = 2 };

struct Positional {
  /// In capitals, such as "STORE".
  std::string_view name{};
  bool required = true;
};

struct Option {
  /// Without its dashes, such as "keep-going".
  std::string_view name{};
  /// What `--help` calls its value, such as "FILE"; empty if it takes none.
  std::string_view value{};
  std::string_view help{};
  /// A short form, as in `-c`.
  char letter = 0;
  bool repeatable = false;
};

/// What the user gave, by the name of the Positional or Option. Getters throw UsageError.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
  explicit Arguments(Values values) : values_(std::move(values)) {}

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  /// Of a required positional, or of anything that it `has`.
  [[nodiscard]] const std::string& operator[](std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// Each value of a repeatable option.
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint64_t> number(
      std::string_view name, std::uint64_t min = 0,
      std::uint64_t max = std::numeric_limits<std::uint64_t>::max()) const;
  /// The one of `choices` that was given.
  [[nodiscard]] std::optional<std::string_view> choice(
      std::string_view name, std::initializer_list<std::string_view> choices) const;

 private:
  Values values_;
};

struct Command {
  std::string_view name{};
  /// One line, starting with a verb and without a full stop.
  std::string_view summary{};
  std::vector<Positional> positionals{};
  std::vector<Option> options{};
  /// Whole command lines, one a line.
  std::string_view example{};
  /// What it throws is reported: see cli/failure.h.
  Exit (*run)(const Arguments&) = nullptr;
};

/// Adds a command to the program.
struct Registration {
  explicit Registration(Command command);
};

/// All that are registered, by name.
const std::map<std::string_view, Command>& commands();

/// `words` are those after the command's name. Every command also takes `--help`, and then needs
/// no positionals.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);
std::string help_text(const Command& command);

}  // namespace regiondb::cli
