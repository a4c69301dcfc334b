#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/simulate/trace/words.h"
#include "regiondb/schema.h"

namespace regiondb::cli::simulate {

/// How one run's layout differs from what the user's statements say.
struct Variant {
  /// As `--vary` spelled it; empty without that.
  std::string value{};
  std::optional<IndexKind> index_kind{};
  std::optional<std::uint64_t> region_bytes{};
  std::optional<std::uint32_t> salt_buckets{};
  /// Case-folded.
  std::optional<std::string> without_index{};

  /// What it runs in place of the statement: nothing, if that makes the index that it goes without.
  [[nodiscard]] std::optional<std::string> apply(std::string_view sql, const Words& code) const;
};

/// What `simulate` is asked to do with a user's files.
struct Study {
  std::string setup{};
  /// Tables and their files.
  std::vector<std::pair<std::string, std::string>> loads{};
  std::string trace{};
  /// The NAME of `--vary`, if any.
  std::string varied{};
  std::vector<Variant> variants{};
};

std::vector<Option> study_options();
/// Whether any of those is given.
bool asks_for_study(const Arguments& arguments);
Study read_study(const Arguments& arguments);

}  // namespace regiondb::cli::simulate
