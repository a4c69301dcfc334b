#include "engine/expression/like.h"

#include <boost/dynamic_bitset.hpp>

#include <cstring>
#include <unordered_map>

#include "engine/failure.h"
#include "engine/value/text.h"
#include "regiondb/limits.h"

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
  /// It has no `_`.
  bool is_plain = true;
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
  for (; !pattern.empty(); ++segment.characters) {
    const char first = pattern.front();
    const std::string_view element = take_element(pattern);
    if (element.empty() && first == '%') {
      segment.pattern.remove_suffix(pattern.size() + 1);
      segment.is_last = false;
      break;
    }
    segment.is_plain = segment.is_plain && !element.empty();
    if (segment.is_plain) segment.start += element;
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

/// Shift-And: bit i tells whether the segment's first i + 1 characters end here in the text.
bool LikePattern::take_first_long_match(const Segment& segment, std::string_view& text) const {
  using Bits = boost::dynamic_bitset<>;
  if (segment.characters > limits::like_characters) {
    fail(ErrorCode::limit_exceeded,
         "a LIKE pattern has a _ among more than {} characters between two %",
         limits::like_characters);
  }
  if (text.size() < segment.characters) return false;
  std::unordered_map<std::string_view, Bits> places;
  std::string_view pattern = segment.pattern;
  for (std::size_t i = 0; i < segment.characters; ++i) {
    places.try_emplace(take_element(pattern), segment.characters).first->second.set(i);
  }
  const Bits wildcards = places.at({});
  for (auto& [character, bits] : places) bits |= wildcards;

  Bits matched(segment.characters);
  while (!text.empty()) {
    const auto found = places.find(take_character(text));
    (matched <<= 1).set(0) &= found != places.end() ? found->second : wildcards;
    if (matched.test(segment.characters - 1)) return true;
  }
  return false;
}

bool LikePattern::take_first_match(const Segment& segment, std::string_view& text) const {
  // Trying each place in turn takes the text's length times the segment's.
  constexpr std::size_t few_characters = 32;
  if (!segment.is_plain && segment.characters > few_characters) {
    return take_first_long_match(segment, text);
  }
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
