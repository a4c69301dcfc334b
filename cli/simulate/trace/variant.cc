#include "cli/simulate/trace/variant.h"

#include <algorithm>
#include <sstream>

#include "cli/failure.h"
#include "cli/output/text.h"
#include "cli/simulate/settings.h"
#include "regiondb/limits.h"

namespace regiondb::cli::simulate {
namespace {

constexpr std::size_t most_variants = 8;

/// The position of INDEX, if the statement creates one.
std::optional<std::size_t> index_word(const Words& code) {
  if (code.empty() || !code[0].is("CREATE")) return std::nullopt;
  for (std::size_t i = 1; i < std::min<std::size_t>(4, code.size()); ++i) {
    if (code[i].is("TABLE")) break;
    if (code[i].is("INDEX")) return i;
  }
  return std::nullopt;
}

std::string_view through(std::string_view sql, const Word& last) {
  return {sql.begin(), last.text.end()};
}

std::string with_kind(const Words& code, std::size_t index, IndexKind kind) {
  const auto is_among_traits = [&](std::string_view trait) {
    return std::any_of(code.begin(), code.begin() + static_cast<std::ptrdiff_t>(index),
                       [&](const Word& word) { return word.is(trait); });
  };
  const bool is_search = is_among_traits("SEARCH");
  const bool is_local = kind == IndexKind::local && !is_search;
  // Of two settings of an option, the last counts.
  return fmt::format("CREATE {}{}{}{}{}", is_among_traits("UNIQUE") ? "UNIQUE " : "",
                     is_search ? "SEARCH " : "", is_local ? "LOCAL " : "",
                     std::string_view(code[index].text.begin(), code.back().text.end()),
                     is_local ? " SALT_BUCKETS=0" : "");
}

/// Split points start with a bucket's number or do not, so they are left out where the salt varies.
std::string with_table_options(std::string_view sql, const Words& code, const Variant& variant) {
  const auto split = std::ranges::adjacent_find(
      code, [](const Word& a, const Word& b) { return a.is("SPLIT") && b.is("ON"); });
  std::string text(through(sql, *std::prev(split)));
  if (variant.region_bytes) text += fmt::format(" MAX_REGION_BYTES={}", *variant.region_bytes);
  if (variant.salt_buckets) text += fmt::format(" SALT_BUCKETS={}", *variant.salt_buckets);
  if (split != code.end() && !variant.salt_buckets)
    text.append(" ").append(split->text.begin(), code.back().text.end());
  return text;
}

void vary(std::string_view name, Variant& variant) {
  const std::string option = "vary " + std::string(name);
  const Arguments one(Arguments::Values{{option, {variant.value}}});
  if (name == "index-kind") {
    variant.index_kind =
        one.choice(option, {"local", "global"}) == "local" ? IndexKind::local : IndexKind::global;
  } else if (name == "region-bytes") {
    variant.region_bytes = read_region_bytes(one, option);
  } else if (name == "salt-buckets") {
    variant.salt_buckets = one.number(option, 0, limits::salt_buckets);
  } else if (name != "without-index") {
    fail_usage("--vary takes index-kind, region-bytes, salt-buckets or without-index, not '{}'",
               name);
  } else if (variant.value != "-") {
    variant.without_index = fold_case(variant.value);
  }
}

std::pair<std::string, std::string> named_value(std::string_view option, std::string_view form,
                                                const std::string& given) {
  const std::size_t equals = given.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == given.size())
    fail_usage("--{} takes {}, not '{}'", option, form, given);
  return {std::string(trimmed(given.substr(0, equals))), given.substr(equals + 1)};
}

}  // namespace

std::optional<std::string> Variant::apply(std::string_view sql, const Words& code) const {
  if (const std::optional<std::size_t> index = index_word(code)) {
    const std::size_t name =
        *index + (*index + 1 < code.size() && code[*index + 1].is("IF") ? 4 : 1);
    if (name < code.size() && code[name].as_name() == without_index) return std::nullopt;
    if (index_kind) return with_kind(code, *index, *index_kind);
  }
  const bool makes_table = code.size() > 2 && code[0].is("CREATE") && code[1].is("TABLE");
  return makes_table && (region_bytes || salt_buckets) ? with_table_options(sql, code, *this)
                                                       : std::string(sql);
}

std::vector<Option> study_options() {
  return {
      {"setup", "FILE.sql", "in place of a built-in workload: makes your tables and indexes"},
      {.name = "load",
       .value = "TABLE=FILE.csv",
       .help = "then fills one of them; may be repeated",
       .repeatable = true},
      {"trace", "FILE.sql", "the statements to measure; '-' is standard input"},
      {"vary", "NAME=A,B",
       "a run for each index-kind, region-bytes, salt-buckets or without-index"},
  };
}

bool asks_for_study(const Arguments& arguments) {
  return std::ranges::any_of(study_options(),
                             [&](const Option& option) { return arguments.has(option.name); });
}

Study read_study(const Arguments& arguments) {
  if (!arguments.has("setup") || !arguments.has("trace"))
    fail_usage("a workload of your own needs both --setup and --trace");
  for (const Option& option : settings_options()) {
    if (!arguments.has(option.name) || option.name == "region-bytes" || option.name == "set")
      continue;
    fail_usage("--{} is for the built-in workloads, and not for --trace", option.name);
  }
  Study study{.setup = arguments["setup"], .trace = arguments["trace"]};
  for (const std::string& load : arguments.all("load"))
    study.loads.push_back(named_value("load", "TABLE=FILE.csv", load));
  if (study.setup == "-" ||
      std::ranges::count(study.loads, "-", &decltype(study.loads)::value_type::second) > 0) {
    fail_usage("only --trace can be read from standard input");
  }

  Variant usual;
  if (arguments.has("region-bytes"))
    usual.region_bytes = read_region_bytes(arguments, "region-bytes");
  if (!arguments.has("vary")) {
    study.variants = {usual};
    return study;
  }
  const auto [name, values] = named_value("vary", "NAME=A,B,...", arguments["vary"]);
  study.varied = name;
  std::istringstream list(values + ',');
  for (std::string value; std::getline(list, value, ',');) {
    usual.value = trimmed(value);
    if (usual.value.empty() ||
        std::ranges::count(study.variants, usual.value, &Variant::value) > 0) {
      fail_usage("--vary has an empty or repeated value in '{}'", values);
    }
    vary(name, study.variants.emplace_back(usual));
  }
  if (study.variants.size() > most_variants)
    fail_usage("--vary takes at most {} values", most_variants);
  return study;
}

}  // namespace regiondb::cli::simulate
