#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "regiondb/schema.h"

namespace regiondb::cli::simulate {

enum class Action : std::uint8_t { insert, update, erase, lookup };
/// A number for each Action, in that order.
using PerAction = std::array<std::uint64_t, 4>;

enum class KeyPattern : std::uint8_t { uniform, time_ordered, zipfian, hot_spot };

struct Settings {
  std::uint64_t seed = 1;
  std::uint64_t operations = 300'000;
  std::uint64_t threads = 2;
  KeyPattern keys = KeyPattern::uniform;
  std::uint64_t row_bytes = 200;
  /// The weights of the actions in each phase. Phases are of equal length.
  std::vector<PerAction> mixes{{60, 15, 5, 20}, {5, 15, 55, 25}};
  std::uint64_t max_rows = 1'000'000;
  std::uint64_t indexes = 2;
  IndexKind index_kind = IndexKind::local;
  std::uint64_t region_bytes = std::uint64_t{1} << 20;
  std::uint64_t salt_buckets = 0;
  /// The lookups in a hundred that ask for a range.
  std::uint64_t range_percent = 0;
  /// In operations; 0 for none.
  std::uint64_t ttl = 0;
  std::uint64_t versions = 1;
  std::uint64_t truncations = 0;
  /// Each `--set`, as it was given.
  std::vector<std::string> store_options{};
};

/// Their names and help.
std::vector<Option> settings_options();
Settings read_settings(const Arguments& arguments);
/// The option must be given.
std::uint64_t read_region_bytes(const Arguments& arguments, std::string_view option);

/// The shell command that makes the same operations, even if a later release has other defaults.
std::string command_line(const Settings& settings);

/// As the options spell them.
std::string_view name_of(KeyPattern keys);
std::string_view name_of(IndexKind kind);

}  // namespace regiondb::cli::simulate
