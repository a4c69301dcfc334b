#include "engine/expression/like.h"

#include <cstring>

#include "engine/failure.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::string_view take_character(std::string_view& text) {
  std::size_t bytes = 1;
  while (bytes < text.size() && continues_character(text[bytes])) ++bytes;
  const std::string_view character = text.substr(0, bytes);
  text.remove_prefix(bytes);
  return character;
}

}  // namespace

/// What lies between one `%` and the next.
struct LikePattern::Segment {
  std::string_view pattern{};
  /// Its plain text, up to the first `_`.
  std::string start{};
  std::size_t characters = 0;
  bool is_last = true;
};

LikePattern::LikePattern(std::string_view pattern, std::string_view escape)
    : pattern_(pattern), escape_(escape) {
  if (escape.size() > 1 && character_count(escape) > 1) {
    fail(ErrorCode::invalid_argument, "the ESCAPE of LIKE must be one character");
  }
}

/// Takes a plain character and returns it, or takes a wildcard and returns nothing.
std::string_view LikePattern::take_element(std::string_view& pattern) const {
  const std::string_view first = take_character(pattern);
  if (first != escape_) return first == "%" || first == "_" ? std::string_view() : first;
  const bool escapes =
      pattern.starts_with('%') || pattern.starts_with('_') || pattern.starts_with(escape_);
  return escapes ? take_character(pattern) : first;
}

LikePattern::Segment LikePattern::take_segment(std::string_view& pattern) const {
  Segment segment{.pattern = pattern};
  for (bool plain = true; !pattern.empty(); ++segment.characters) {
    const char first = pattern.front();
    const std::string_view element = take_element(pattern);
    if (element.empty() && first == '%') {
      segment.pattern.remove_suffix(pattern.size() + 1);
      segment.is_last = false;
      break;
    }
    plain = plain && !element.empty();
    if (plain) segment.start += element;
  }
  return segment;
}

bool LikePattern::take_match(std::string_view segment, std::string_view& text) const {
  std::string_view rest = text;
  while (!segment.empty()) {
    if (rest.empty()) return false;
    const std::string_view element = take_element(segment);
    const std::string_view character = take_character(rest);
    if (!element.empty() && element != character) return false;
  }
  text = rest;
  return true;
}

bool LikePattern::take_first_match(const Segment& segment, std::string_view& text) const {
  while (text.size() >= segment.characters) {
    if (!segment.start.empty()) {
      // Unlike string_view::find, memmem takes linear time.
      const void* found =
          memmem(text.data(), text.size(), segment.start.data(), segment.start.size());
      if (found == nullptr) return false;
      text.remove_prefix(static_cast<const char*>(found) - text.data());
    }
    if (take_match(segment.pattern, text)) return true;
    take_character(text);
  }
  return false;
}

bool LikePattern::matches(std::string_view text) const {
  std::string_view pattern = pattern_;
  Segment segment = take_segment(pattern);
  if (!take_match(segment.pattern, text)) return false;
  if (segment.is_last) return text.empty();
  for (segment = take_segment(pattern); !segment.is_last; segment = take_segment(pattern)) {
    if (!take_first_match(segment, text)) return false;
  }
  std::size_t start = text.size();
  for (std::size_t wanted = segment.characters; wanted > 0 && start > 0;) {
    if (!continues_character(text[--start])) --wanted;
  }
  text.remove_prefix(start);
  return take_match(segment.pattern, text);
}

std::string LikePattern::prefix() const {
  std::string_view pattern = pattern_;
  return take_segment(pattern).start;
}

}  // namespace regiondb::engine
