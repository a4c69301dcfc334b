#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::cli {

/// Finds a name among a fixed few: in any letter case, and failing that, without regard to spaces,
/// hyphens, underscores and the form in which accents are encoded, if that leaves no doubt.
class NameFinder {
 public:
  explicit NameFinder(std::span<const std::string> names);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

 private:
  std::vector<std::string> folded_;
  std::vector<std::string> squeezed_;
};

}  // namespace regiondb::cli
