#pragma once

#include <algorithm>
#include <string_view>

namespace regiondb::cli {

/// Takes a text apart from the left.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool take(std::string_view expected) {
    const bool found = rest_.starts_with(expected);
    if (found) rest_.remove_prefix(expected.size());
    return found;
  }

  /// The character taken, or 0.
  char take_one_of(std::string_view characters) {
    if (done() || characters.find(rest_.front()) == std::string_view::npos) return 0;
    return take_first(1).front();
  }

  std::string_view take_digits() {
    return take_while([](char c) { return c >= '0' && c <= '9'; });
  }

  std::string_view take_letters() {
    return take_while([](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
  }

 private:
  template <typename Predicate>
  std::string_view take_while(Predicate belongs) {
    return take_first(std::ranges::find_if_not(rest_, belongs) - rest_.begin());
  }

  std::string_view take_first(std::size_t size) {
    const std::string_view first = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return first;
  }

  std::string_view rest_;
};

}  // namespace regiondb::cli
