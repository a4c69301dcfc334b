#include "engine/names.h"

#include <algorithm>

#include "engine/failure.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

/// One letter added, dropped or changed, or two neighbours swapped.
bool one_slip_apart(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }
  if (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]) return true;
  return character_count(a) <= 1 && character_count(b) <= 1;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  const std::size_t shared = std::min(a.size(), b.size());
  for (std::size_t i = 0; i < shared; ++i) {
    if (((a[i] | b[i]) & 0x80) != 0) return a == b || fold_case(a) == fold_case(b);
    if (ascii_lower(a[i]) != ascii_lower(b[i])) return false;
  }
  return a.size() == b.size();
}

std::string folded_name(std::string_view name) { return fold_case(name); }

void check_name(std::string_view what, std::string_view name) {
  if (name.empty()) fail(ErrorCode::invalid_argument, "the {} name is empty", what);
  if (name.size() > limits::name_bytes) {
    fail(ErrorCode::limit_exceeded, "the {} name {} is longer than {} bytes", what, describe(name),
         limits::name_bytes);
  }
  if (!is_utf8(name)) {
    fail(ErrorCode::invalid_argument, "the {} name {} is not UTF-8", what, describe(name));
  }
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  const std::string folded = fold_case(name);
  for (const std::string& candidate : known) {
    // Any two single letters are a slip apart.
    if (name.size() + candidate.size() > 2 && one_slip_apart(folded, fold_case(candidate))) {
      return fmt::format("; did you mean {}?", candidate);
    }
  }
  return "";
}

}  // namespace regiondb::engine
