#include "cli/command.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

namespace po = boost::program_options;

std::map<std::string_view, Command>& registered_commands() {
  static std::map<std::string_view, Command> registered;
  return registered;
}

po::options_description describe_options(const Command& command) {
  constexpr unsigned line_width = 100;
  po::options_description description("Options", line_width);
  for (const Option& option : command.options) {
    std::string names(option.name);
    if (option.letter != 0) names += {',', option.letter};
    const std::string help(option.help);
    if (option.value.empty()) {
      description.add_options()(names.c_str(), help.c_str());
    } else {
      description.add_options()(names.c_str(),
                                po::value<std::string>()->value_name(std::string(option.value)),
                                help.c_str());
    }
  }
  description.add_options()("help,h", "show this help");
  return description;
}

std::vector<po::option> split_words(const Command& command, const std::vector<std::string>& words) {
  // An abbreviation that works today would break when a later release adds an option.
  constexpr int style =
      po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::options_description description = describe_options(command);
  try {
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

const std::string& Arguments::operator[](std::string_view name) const {
  return values_.at(std::string(name)).back();
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  return (*this)[name];
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  return has(name) ? values_.find(name)->second : std::vector<std::string>();
}

std::optional<std::uint64_t> Arguments::number(std::string_view name, std::uint64_t min,
                                               std::uint64_t max) const {
  if (!has(name)) return std::nullopt;
  const std::string& given = (*this)[name];
  const char* const end = given.data() + given.size();
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(given.data(), end, number);
  if (error != std::errc() || stop != end || number < min || number > max) {
    fail_usage("--{} takes a whole number from {} to {}, not '{}'", name, min, max, given);
  }
  return number;
}

std::optional<std::string_view> Arguments::choice(
    std::string_view name, std::initializer_list<std::string_view> choices) const {
  if (!has(name)) return std::nullopt;
  const auto* const chosen = std::ranges::find(choices, (*this)[name]);
  if (chosen != choices.end()) return *chosen;
  fail_usage("--{} takes {}, not '{}'", name, fmt::join(choices.begin(), choices.end(), "|"),
             (*this)[name]);
}

Registration::Registration(Command command) {
  const std::string_view name = command.name;
  registered_commands().emplace(name, std::move(command));
}

const std::map<std::string_view, Command>& commands() { return registered_commands(); }

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments::Values values;
  auto positional = command.positionals.begin();
  for (const po::option& given : split_words(command, words)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (given.position_key >= 0) {
      if (positional == command.positionals.end()) fail_usage("unexpected argument '{}'", value);
      values[std::string((positional++)->name)].push_back(value);
      continue;
    }
    const auto option = std::ranges::find(command.options, given.string_key, &Option::name);
    if (values.contains(given.string_key) && option != command.options.end() &&
        !option->repeatable) {
      fail_usage("--{} is given twice", option->name);
    }
    values[given.string_key].push_back(value);
  }
  if (positional != command.positionals.end() && positional->required && !values.contains("help")) {
    fail_usage("{} is missing", positional->name);
  }
  return Arguments(std::move(values));
}

std::string help_text(const Command& command) {
  std::ostringstream text;
  text << "Usage: regiondb " << command.name;
  for (const Positional& positional : command.positionals) {
    text << (positional.required ? " " : " [") << positional.name
         << (positional.required ? "" : "]");
  }
  text << " [OPTION...]\n\n" << command.summary << ".\n\n" << describe_options(command);
  text << "\nExample:\n";
  std::istringstream example{std::string(command.example)};
  for (std::string line; std::getline(example, line);) text << "  " << line << '\n';
  return text.str();
}

}  // namespace regiondb::cli
