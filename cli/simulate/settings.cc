#include "cli/simulate/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "cli/failure.h"
#include "cli/open_store.h"
#include "regiondb/limits.h"

namespace regiondb::cli::simulate {
namespace {

// Both are in the order of their enumerations.
const std::initializer_list<std::string_view> pattern_names{"uniform", "time-ordered", "zipfian",
                                                            "hot-spot"};
const std::initializer_list<std::string_view> kind_names{"local", "global", "search"};

constexpr std::size_t max_phases = 20;

template <typename Enumeration>
Enumeration read_choice(const Arguments& arguments, std::string_view option,
                        std::initializer_list<std::string_view> names, Enumeration usual) {
  const auto name = arguments.choice(option, names);
  return name ? static_cast<Enumeration>(std::ranges::find(names, *name) - names.begin()) : usual;
}

/// Takes a whole number off the front of `text`.
std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

PerAction read_mix(const std::string& given) {
  constexpr std::uint64_t max_weight = 1'000'000;
  PerAction mix{};
  std::string_view rest = given;
  for (std::uint64_t& weight : mix) {
    const auto number = take_number(rest);
    const bool last = &weight == &mix.back();
    if (!number || *number > max_weight || !(last ? rest.empty() : rest.starts_with(':'))) {
      fail_usage("--mix takes four weights from 0 to {}, as in 60:15:5:20, not '{}'", max_weight,
                 given);
    }
    weight = *number;
    if (!last) rest.remove_prefix(1);
  }
  if (mix == PerAction{}) fail_usage("--mix needs a weight above 0");
  return mix;
}

std::uint64_t read_size(const Arguments& arguments, std::string_view option, std::uint64_t max,
                        std::uint64_t usual) {
  if (!arguments.has(option)) return usual;
  std::string_view rest = arguments[option];
  const auto number = take_number(rest);
  std::string unit(rest);
  for (char& letter : unit) letter = static_cast<char>(std::toupper(letter & 0xff));
  int shift = 0;
  for (const std::string_view known : {"", "KB", "MB", "GB"}) {
    if (number && unit == known && *number <= max >> shift) return *number << shift;
    shift += 10;
  }
  fail_usage("--{} takes a size of at most {} bytes, such as 500 or 64KB, not '{}'", option, max,
             arguments[option]);
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace

std::vector<Option> settings_options() {
  return {
      {"seed", "N", "fixes each thread's operations, but not the threads' timing (default 1)"},
      {"operations", "N", "how many, in all threads together (default 300000)"},
      {"threads", "N", "threads that write and look up (default 2)"},
      {"keys", "PATTERN", "uniform (default), time-ordered, zipfian or hot-spot"},
      {"row-bytes", "SIZE", "each row's payload (default 200)"},
      {.name = "mix",
       .value = "I:U:D:L",
       .help = "weights of inserts, updates, deletes and lookups; repeat it for more phases "
               "(default 60:15:5:20, then 5:15:55:25)",
       .repeatable = true},
      {"max-rows", "N", "with this many rows, an insert becomes a delete (default 1000000)"},
      {"indexes", "N", "with none, lookups are by primary key (default 2)"},
      {"index-kind", "KIND", "local (default), global or search"},
      {"region-bytes", "SIZE", "a larger region is split; 0 for never (default 1MB)"},
      {"salt", "BUCKETS", "spread the rows by a hash of the key (default 0, for none)"},
      {"ranges", "PERCENT", "lookups that ask for a range of about ten values (default 0)"},
      {"ttl", "N", "a row expires N operations after its last write (default 0, for never)"},
      {"versions", "N", "how many states of each row are kept (default 1)"},
      {"truncations", "N", "how often a tenth of the key space is erased at once (default 0)"},
      set_option,
  };
}

std::uint64_t read_region_bytes(const Arguments& arguments, std::string_view option) {
  return read_size(arguments, option, 1ULL << 40, 0);
}

Settings read_settings(const Arguments& arguments) {
  Settings settings;
  const auto read = [&](std::uint64_t& field, std::string_view option, auto... bounds) {
    field = arguments.number(option, bounds...).value_or(field);
  };
  read(settings.seed, "seed");
  read(settings.operations, "operations", 1U, 1'000'000'000U);
  read(settings.threads, "threads", 1U, 256U);
  read(settings.max_rows, "max-rows", settings.threads, 1'000'000'000U);
  read(settings.indexes, "indexes", 0U, limits::indexes);
  read(settings.salt_buckets, "salt", 0U, limits::salt_buckets);
  read(settings.range_percent, "ranges", 0U, 100U);
  if (settings.range_percent > 0 && settings.indexes == 0) fail_usage("--ranges needs an index");
  read(settings.ttl, "ttl", 0U, 1'000'000'000U);
  read(settings.versions, "versions", 1U, limits::versions);
  read(settings.truncations, "truncations", 0U, 100U);
  settings.keys = read_choice(arguments, "keys", pattern_names, settings.keys);
  settings.index_kind = read_choice(arguments, "index-kind", kind_names, settings.index_kind);
  settings.row_bytes = read_size(arguments, "row-bytes", 1U << 20, settings.row_bytes);
  if (arguments.has("region-bytes"))
    settings.region_bytes = read_region_bytes(arguments, "region-bytes");
  settings.store_options = arguments.all("set");
  if (arguments.has("mix")) settings.mixes.clear();
  for (const std::string& mix : arguments.all("mix")) settings.mixes.push_back(read_mix(mix));
  if (settings.mixes.size() > max_phases) {
    fail_usage("--mix may be given at most {} times", max_phases);
  }
  return settings;
}

std::string command_line(const Settings& settings) {
  std::string line = fmt::format(
      "regiondb simulate --seed {} --operations {} --threads {} --keys {} --row-bytes {}",
      settings.seed, settings.operations, settings.threads, name_of(settings.keys),
      settings.row_bytes);
  for (const PerAction& mix : settings.mixes) {
    line += fmt::format(" --mix {}:{}:{}:{}", mix[0], mix[1], mix[2], mix[3]);
  }
  line += fmt::format(" --max-rows {} --indexes {} --index-kind {} --region-bytes {} --salt {}",
                      settings.max_rows, settings.indexes, name_of(settings.index_kind),
                      settings.region_bytes, settings.salt_buckets);
  if (settings.range_percent > 0) line += fmt::format(" --ranges {}", settings.range_percent);
  if (settings.ttl > 0) line += fmt::format(" --ttl {}", settings.ttl);
  if (settings.versions > 1) line += fmt::format(" --versions {}", settings.versions);
  if (settings.truncations > 0) line += fmt::format(" --truncations {}", settings.truncations);
  for (const std::string& option : settings.store_options) line += " --set " + shell_word(option);
  return line;
}

std::string_view name_of(KeyPattern keys) {
  return std::data(pattern_names)[static_cast<int>(keys)];
}
std::string_view name_of(IndexKind kind) { return std::data(kind_names)[static_cast<int>(kind)]; }

}  // namespace regiondb::cli::simulate
