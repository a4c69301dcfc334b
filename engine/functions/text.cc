// Functions of text.

#include "engine/value/text.h"

#include <unicode/coll.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>

#include "engine/functions/function.h"
#include "engine/functions/icu.h"

namespace regiondb::engine {
namespace {

std::int64_t length_of(const Value& value) {
  const std::string_view contents = contents_of(value);
  return static_cast<std::int64_t>(value.is<Bytes>() ? contents.size() : character_count(contents));
}

/// As in SQLite: a negative start counts from the end, and a negative count takes what lies before.
Value substring(const Call& call) {
  const Int128 length = length_of(call[0]);
  const std::int64_t start = call.integer(1);
  Int128 from = start < 0 ? length + start : Int128{start} - 1;
  Int128 to = call.has(2) ? from + call.integer(2) : length;
  if (call.has(2) && to < from) std::swap(from, to);
  from = std::clamp<Int128>(from, 0, length);
  const auto first = static_cast<std::size_t>(from);
  const auto size = static_cast<std::size_t>(std::clamp(to, from, length) - from);
  if (call[0].is<Bytes>()) return Bytes{std::string(call.text(0).substr(first, size))};
  return characters(call.text(0), first, size);
}

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

std::string_view without_trailing_spaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Unlike `find`, it takes linear time whatever is sought.
std::size_t offset_in(std::string_view text, std::string_view sought) {
  const void* const found = memmem(text.data(), text.size(), sought.data(), sought.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

Value position_in_text(const Call& call) {
  const std::size_t offset = offset_in(call.text(0), call.text(1));
  if (offset == std::string_view::npos) return 0;
  return character_count(call.text(0).substr(0, offset)) + 1;
}

Value replaced_text(const Call& call) {
  const std::string_view sought = call.text(1);
  if (sought.empty()) return call[0];
  std::string_view rest = call.text(0);
  std::string text;
  for (std::size_t offset = 0; (offset = offset_in(rest, sought)) != std::string_view::npos;) {
    text.append(rest.substr(0, offset)).append(call.text(2));
    check_computed_size(text.size());
    rest.remove_prefix(offset + sought.size());
  }
  return text.append(rest);
}

template <bool on_left>
Value padded_text(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view fill = call.text(2, " ");
  const auto wanted = static_cast<std::size_t>(std::max<std::int64_t>(call.integer(1), 0));
  const std::size_t length = character_count(text);
  if (wanted <= length || fill.empty()) return characters(text, 0, wanted);
  const std::size_t fill_length = character_count(fill);
  const std::size_t repeats = (wanted - length) / fill_length;
  check_computed_size(Int128{repeats} * fill.size());
  std::string padding;
  for (std::size_t i = 0; i < repeats; ++i) padding += fill;
  padding += characters(fill, 0, (wanted - length) % fill_length);
  return on_left ? padding.append(text) : std::string(text).append(padding);
}

Value reversed_text(const Call& call) {
  std::string text;
  for (std::string_view rest = call.text(0); !rest.empty();) {
    std::size_t start = rest.size() - 1;
    while (start > 0 && U8_IS_TRAIL(rest[start])) --start;
    text += rest.substr(start);
    rest = rest.substr(0, start);
  }
  return text;
}

Value upper_in_locale(const Call& call) {
  return from_icu(to_icu(call.text(0)).toUpper(locale_named(call.text(1))));
}

Value lower_in_locale(const Call& call) {
  return from_icu(to_icu(call.text(0)).toLower(locale_named(call.text(1))));
}

std::unique_ptr<icu::Collator> make_collator(std::string_view name) {
  icu::Locale locale = locale_named(name);
  UErrorCode status = U_ZERO_ERROR;
  // Java names an order as a variant, as in zh_TW_STROKE.
  if (const std::string order = to_lower(locale.getVariant()); !order.empty()) {
    locale.setKeywordValue("collation", order.c_str(), status);
  }
  std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(locale, status));
  check_icu(status, name, "locale");
  return collator;
}

/// Strength and decomposition have the numbers of java.text.Collator.
Value collation_key(const Call& call) {
  constexpr std::array strengths{UCOL_PRIMARY, UCOL_SECONDARY, UCOL_TERTIARY, UCOL_IDENTICAL};
  const std::int64_t strength = call.integer(3, 2);
  const std::int64_t decomposition = call.integer(4);
  if (strength < 0 || strength > 3 || decomposition < 0 || decomposition > 2) {
    fail(ErrorCode::out_of_range,
         "COLLATION_KEY takes a strength from 0 to 3, and a decomposition from 0 to 2");
  }
  const auto collator = remembered<make_collator>(call.text(1));
  UErrorCode status = U_ZERO_ERROR;
  collator->setAttribute(UCOL_STRENGTH, strengths.at(strength), status);
  collator->setAttribute(UCOL_NORMALIZATION_MODE, decomposition > 0 ? UCOL_ON : UCOL_OFF, status);
  check_icu(status, call.text(1), "locale");
  icu::UnicodeString text = to_icu(call.text(0));
  if (call.has(2) && call[2].as<bool>()) text.toUpper(locale_named(call.text(1)));
  const std::int32_t size = collator->getSortKey(text, nullptr, 0);
  check_computed_size(size);
  std::string key(size, '\0');
  collator->getSortKey(text, reinterpret_cast<std::uint8_t*>(key.data()), size);
  return Bytes{std::move(key)};
}

}  // namespace

Functions text_functions() {
  using enum Basis;
  const Parameter a_locale = a_text.checked_by(check_readable<locale_named>);
  return {
      {"UPPER",
       {a_text},
       gives_text,
       [](const Call& call) -> Value { return to_upper(call.text(0)); },
       icu_data,
       Operation::upper},
      {"UPPER", {a_text, a_locale}, gives_text, upper_in_locale, icu_data},
      {"LOWER",
       {a_text},
       gives_text,
       [](const Call& call) -> Value { return to_lower(call.text(0)); },
       icu_data,
       Operation::lower},
      {"LOWER", {a_text, a_locale}, gives_text, lower_in_locale, icu_data},
      {"SUBSTR",
       {a_string, an_integer, an_integer.optional()},
       gives_widened,
       substring,
       nothing,
       Operation::substr},
      {"LENGTH",
       {a_string},
       gives_bigint,
       [](const Call& call) -> Value { return length_of(call[0]); },
       nothing,
       Operation::length},
      {"TRIM",
       {a_text},
       gives_text,
       [](const Call& call) -> Value {
         return without_trailing_spaces(without_leading_spaces(call.text(0)));
       },
       nothing,
       Operation::trim},
      {"LTRIM",
       {a_text},
       gives_text,
       [](const Call& call) -> Value { return without_leading_spaces(call.text(0)); }},
      {"RTRIM",
       {a_text},
       gives_text,
       [](const Call& call) -> Value { return without_trailing_spaces(call.text(0)); }},
      {"INSTR", {a_text, a_text}, gives_bigint, position_in_text},
      {"REPLACE", {a_text, a_text, a_text.optional()}, gives_text, replaced_text},
      {"LPAD", {a_text, an_integer, a_text.optional()}, gives_text, padded_text<true>},
      {"RPAD", {a_text, an_integer, a_text.optional()}, gives_text, padded_text<false>},
      {"REVERSE", {a_text}, gives_text, reversed_text},
      {"COLLATION_KEY",
       {a_text, a_locale, a_boolean.optional(), an_integer.optional(), an_integer.optional()},
       gives_binary,
       collation_key,
       icu_data},
  };
}

}  // namespace regiondb::engine
