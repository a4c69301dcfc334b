#pragma once

#include <string>
#include <string_view>

namespace regiondb::engine {

/// A pattern of SQL's LIKE. The escape character makes a following `%`, `_` or escape character
/// plain; before anything else it is plain itself.
class LikePattern {
 public:
  /// Fails unless `escape` is one character, or empty for none. It keeps both views.
  explicit LikePattern(std::string_view pattern, std::string_view escape = "\\");

  /// Never goes back over a `%`, so that their number does not matter.
  [[nodiscard]] bool matches(std::string_view text) const;
  /// What every match starts with.
  [[nodiscard]] std::string prefix() const;

 private:
  struct Segment;
  [[nodiscard]] std::string_view take_element(std::string_view& pattern) const;
  [[nodiscard]] Segment take_segment(std::string_view& pattern) const;
  [[nodiscard]] bool take_match(std::string_view segment, std::string_view& text) const;
  [[nodiscard]] bool take_first_match(const Segment& segment, std::string_view& text) const;
  [[nodiscard]] bool take_first_long_match(const Segment& segment, std::string_view& text) const;

  std::string_view pattern_;
  std::string_view escape_;
};

}  // namespace regiondb::engine
