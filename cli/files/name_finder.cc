#include "cli/files/name_finder.h"

#include <unicode/normalizer2.h>

#include <algorithm>

#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

std::string squeezed(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  std::string plain;
  icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(name), status)
      .toUTF8String(plain);
  std::erase_if(plain,
                [](char c) { return std::string_view(" \t\r\n_-").find(c) != std::string::npos; });
  return plain;
}

}  // namespace

NameFinder::NameFinder(std::span<const std::string> names) {
  for (const std::string& name : names) {
    folded_.push_back(fold_case(name));
    squeezed_.push_back(squeezed(name));
  }
}

std::optional<std::size_t> NameFinder::find(std::string_view name) const {
  const std::string folded = fold_case(name);
  if (const auto same = std::ranges::find(folded_, folded); same != folded_.end()) {
    return same - folded_.begin();
  }
  const std::string loose = squeezed(name);
  if (loose.empty() || std::ranges::count(squeezed_, loose) != 1) return std::nullopt;
  return std::ranges::find(squeezed_, loose) - squeezed_.begin();
}

}  // namespace regiondb::cli
