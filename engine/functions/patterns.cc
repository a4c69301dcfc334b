// Regular expressions.

#include <unicode/regex.h>

#include <algorithm>

#include "engine/functions/function.h"
#include "engine/functions/icu.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

std::unique_ptr<icu::RegexPattern> compile_pattern(std::string_view pattern) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::RegexPattern> compiled(
      icu::RegexPattern::compile(to_icu(pattern), 0, status));
  check_icu(status, pattern, "regular expression");
  return compiled;
}

/// The matches of a call's second argument in its first.
class Matches {
 public:
  explicit Matches(const Call& call)
      : call_(call),
        text_(to_icu(call.text(0))),
        pattern_(remembered<compile_pattern>(call.text(1))) {
    UErrorCode status = U_ZERO_ERROR;
    matcher_.reset(pattern_->matcher(text_, status));
    check(status);
    // ICU counts in units of 10,000 steps, so a text fails alike on any machine.
    constexpr std::int32_t least_units = 2000;
    matcher_->setTimeLimit(least_units + text_.length() / 1000, status);
    if (call.inputs.host != nullptr) matcher_->setMatchCallback(goes_on, call.inputs.host, status);
    check(status);
  }

  [[nodiscard]] const icu::UnicodeString& text() const { return text_; }
  icu::RegexMatcher* operator->() const { return matcher_.get(); }

  bool find_next() {
    UErrorCode status = U_ZERO_ERROR;
    const bool found = matcher_->find(status) != 0;
    check(status);
    return found;
  }

  void check(UErrorCode status) const {
    if (status == U_REGEX_STOPPED_BY_CALLER) call_.inputs.host->check_cancelled();
    if (status == U_REGEX_TIME_OUT || status == U_REGEX_STACK_OVERFLOW) {
      fail(ErrorCode::limit_exceeded, "the regular expression {} takes too much {} to match {}",
           describe(call_[1]), status == U_REGEX_TIME_OUT ? "time" : "memory", describe(call_[0]));
    }
    check_icu(status, call_.text(1), "regular expression");
  }

 private:
  static UBool goes_on(const void* host, std::int32_t /*steps*/) {
    return static_cast<UBool>(
        guarded([&] { static_cast<const Host*>(host)->check_cancelled(); }).ok());
  }

  const Call& call_;
  icu::UnicodeString text_;
  std::shared_ptr<icu::RegexPattern> pattern_;
  std::unique_ptr<icu::RegexMatcher> matcher_;
};

Value matches_whole_text(const Call& call) {
  const Matches matches(call);
  UErrorCode status = U_ZERO_ERROR;
  const bool matched = matches->matches(status) != 0;
  matches.check(status);
  return matched;
}

Value first_match(const Call& call) {
  Matches matches(call);
  const std::int64_t length = matches.text().countChar32();
  const std::int64_t start = call.integer(2, 1);
  const std::int64_t skipped = start < 0 ? length + start : std::max<std::int64_t>(start - 1, 0);
  if (skipped < 0 || skipped > length) return {};
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t from = matches.text().moveIndex32(0, static_cast<std::int32_t>(skipped));
  const bool found = matches->find(from, status) != 0;
  matches.check(status);
  return found ? Value(from_icu(matches->group(status))) : Value();
}

Value with_matches_replaced(const Call& call) {
  Matches matches(call);
  const icu::UnicodeString replacement = to_icu(call.text(2));
  const auto groups_named = std::ranges::count(call.text(2), '$');
  icu::UnicodeString text;
  while (matches.find_next()) {
    UErrorCode status = U_ZERO_ERROR;
    // Checked beforehand, since one replacement may repeat a long match many times.
    check_computed_size(text.length() +
                        Int128{groups_named} * (matches->end(status) - matches->start(status)));
    matches->appendReplacement(text, replacement, status);
    check_icu(status, call.text(2), "replacement");
  }
  return from_icu(matches->appendTail(text));
}

}  // namespace

Functions pattern_functions() {
  using enum Basis;
  const Parameter a_pattern = a_text.checked_by(check_makeable<compile_pattern>);
  return {
      {"REGEXP_LIKE", {a_text, a_pattern}, gives_boolean, matches_whole_text, icu_data},
      {"REGEXP_SUBSTR",
       {a_text, a_pattern, an_integer.optional()},
       gives_text,
       first_match,
       icu_data},
      {"REGEXP_REPLACE",
       {a_text, a_pattern, a_text.optional()},
       gives_text,
       with_matches_replaced,
       icu_data},
  };
}

}  // namespace regiondb::engine
