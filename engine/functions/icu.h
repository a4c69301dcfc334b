#pragma once

// What the functions that use ICU share.

#include <unicode/locid.h>
#include <unicode/timezone.h>
#include <unicode/unistr.h>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

icu::UnicodeString to_icu(std::string_view text);
std::string from_icu(const icu::UnicodeString& text);

/// Fails with `invalid_argument` if ICU did, saying that `text` is not a valid `what`.
void check_icu(UErrorCode status, std::string_view text, std::string_view what);

/// These fail on a name that ICU does not know.
icu::Locale locale_named(std::string_view name);
std::shared_ptr<const icu::TimeZone> zone_named(std::string_view name);

/// Fails on a pattern or name that is too long to keep.
void check_pattern_size(std::string_view pattern);

/// What `make(pattern)` gave lately on this thread. ICU's objects are slow to make and not safe to
/// share, whereas a bound expression is shared, and its pattern may be a parameter or a column.
template <auto make>
auto remembered(std::string_view pattern) {
  constexpr std::size_t most_kept = 64;
  using Made = std::shared_ptr<typename decltype(make(pattern))::element_type>;
  static thread_local std::map<std::string, Made, std::less<>> kept;
  if (const auto found = kept.find(pattern); found != kept.end()) return found->second;
  check_pattern_size(pattern);
  if (kept.size() == most_kept) kept.clear();
  return kept.emplace(pattern, make(pattern)).first->second;
}

/// For Parameter::check.
template <auto read>
void check_readable(const Value& text) {
  (void)read(text.as<std::string>());
}
template <auto make>
void check_makeable(const Value& pattern) {
  (void)remembered<make>(pattern.as<std::string>());
}

}  // namespace regiondb::engine
