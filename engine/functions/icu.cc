#include "engine/functions/icu.h"

#include "engine/failure.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

std::unique_ptr<icu::TimeZone> make_zone(std::string_view name) {
  std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(to_icu(name)));
  if (*zone == icu::TimeZone::getUnknown()) {
    fail(ErrorCode::invalid_argument,
         "{} is not a time zone; write one such as 'UTC', 'GMT+1' or 'Europe/Prague'",
         describe(name));
  }
  return zone;
}

std::unique_ptr<icu::Locale> make_locale(std::string_view name) {
  auto locale = std::make_unique<icu::Locale>(std::string(name).c_str());
  if (locale->isBogus() != 0 || *locale->getISO3Language() == '\0') {
    fail(ErrorCode::invalid_argument, "{} is not a locale; write one such as 'en_US'",
         describe(name));
  }
  return locale;
}

}  // namespace

icu::UnicodeString to_icu(std::string_view text) { return icu::UnicodeString::fromUTF8(text); }

std::string from_icu(const icu::UnicodeString& text) {
  std::string utf8;
  text.toUTF8String(utf8);
  return utf8;
}

void check_icu(UErrorCode status, std::string_view text, std::string_view what) {
  if (U_FAILURE(status)) {
    fail(ErrorCode::invalid_argument, "{} is not a valid {}: {}", describe(text), what,
         u_errorName(status));
  }
}

icu::Locale locale_named(std::string_view name) { return *remembered<make_locale>(name); }

std::shared_ptr<const icu::TimeZone> zone_named(std::string_view name) {
  return remembered<make_zone>(name);
}

void check_pattern_size(std::string_view pattern) {
  constexpr std::size_t most_bytes = 10'000;
  if (pattern.size() > most_bytes) {
    fail(ErrorCode::limit_exceeded, "a regular expression, format or name has more than {} bytes",
         most_bytes);
  }
}

}  // namespace regiondb::engine
