#include "index/spans.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/table_layout.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"

namespace regiondb::index {
namespace {

using engine::KeyPart;
using Kind = Type::Kind;

/// Whether `put_key_part` takes the value as it is.
bool is_of_part(const Value& value, Type type) {
  if (value.is_null()) return true;
  if (value.is<std::int64_t>()) return type.kind == Kind::bigint;
  if (value.is<Decimal>()) return false;
  if (value.is<std::string>()) return type.kind == Kind::varchar;
  return engine::type_of(value).kind == type.kind;
}

Value comparable_with(const Value& value, Type type) {
  const bool is_time = type.kind == Kind::date || type.kind == Kind::timestamp;
  if (is_time && value.is<std::string>()) return engine::cast_as(value, Type::timestamp());
  if (!engine::comparable(engine::type_of(value), type)) {
    engine::fail(ErrorCode::type_mismatch, "a key part of type {} cannot be compared with {}",
                 type.to_sql(), engine::describe({&value, 1}));
  }
  return value;
}

/// The same lower bound as a value of `type`; empty if no value is above it.
std::optional<Bound> fit_min(const Bound& min, Type type) {
  if (is_of_part(min.value, type)) return min;
  auto least = engine::least_above(comparable_with(min.value, type), min.inclusive, type);
  return least ? std::optional(Bound{std::move(*least)}) : std::nullopt;
}

Bound fit_max(const Bound& max, Type type) {
  if (is_of_part(max.value, type)) return max;
  // Where no value is below it, NULL still is.
  return {engine::greatest_below(comparable_with(max.value, type), max.inclusive, type)
              .value_or(nullptr)};
}

std::optional<Span> span_of(const Range& range, std::span<const KeyPart> parts) {
  const bool bounded = range.min || range.max;
  if (const std::size_t used = range.prefix.size() + (bounded ? 1 : 0); used > parts.size()) {
    engine::fail(ErrorCode::invalid_argument, "a range has {} parts, but the key has only {}", used,
                 parts.size());
  }
  const std::optional<std::string> head = encode_exactly(range.prefix, parts);
  if (!head) return std::nullopt;
  Span span = Span::starting_with(*head, range.prefix.size());
  if (!bounded) return span;

  const KeyPart part = parts[range.prefix.size()];
  std::optional<Bound> first;
  std::optional<Bound> last;
  if (range.max) last = fit_max(*range.max, part.type);
  if (range.min) first = fit_min(*range.min, part.type);
  if (range.min && !first) return std::nullopt;
  if (part.direction == Direction::descending) std::swap(first, last);

  const auto edge = [&](const Value& value, bool past_it) {
    std::string key = *head;
    put_key_part(key, value, part);
    return past_it ? engine::prefix_end(key) : key;
  };
  if (first) span.begin = edge(first->value, !first->inclusive);
  if (last) span.end = edge(last->value, last->inclusive);
  if (!span.end.empty() && span.begin >= span.end) return std::nullopt;
  if (first && last && first->value == last->value) ++span.equal_parts;
  return span;
}

}  // namespace

Span Span::starting_with(std::string_view head, std::size_t parts) {
  return {std::string(head), engine::prefix_end(head), parts};
}

std::optional<std::string> encode_exactly(std::span<const Value> values,
                                          std::span<const KeyPart> parts) {
  std::string key;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_of_part(values[i], parts[i].type)) {
      put_key_part(key, values[i], parts[i]);
      continue;
    }
    const Value value = comparable_with(values[i], parts[i].type);
    const std::optional<Value> nearest = engine::least_above(value, true, parts[i].type);
    if (!nearest || std::is_neq(engine::compare(*nearest, value))) return std::nullopt;
    put_key_part(key, *nearest, parts[i]);
  }
  return key;
}

std::vector<Span> spans_of(std::span<const Range> ranges, std::span<const KeyPart> parts) {
  if (ranges.empty()) return {Span{}};
  std::vector<Span> spans;
  for (const Range& range : ranges) {
    if (auto span = span_of(range, parts)) spans.push_back(std::move(*span));
  }
  return united(std::move(spans));
}

std::vector<Span> united(std::vector<Span> spans) {
  if (spans.size() < 2) return spans;
  std::ranges::sort(spans, {}, &Span::begin);
  std::vector<Span> apart;
  for (Span& span : spans) {
    if (apart.empty() || (!apart.back().end.empty() && apart.back().end <= span.begin)) {
      apart.push_back(std::move(span));
      continue;
    }
    // Spans that overlap agree on the shorter of their equal heads.
    Span& joined = apart.back();
    joined.equal_parts = std::min(joined.equal_parts, span.equal_parts);
    if (!joined.end.empty() && (span.end.empty() || span.end > joined.end)) {
      joined.end = std::move(span.end);
    }
  }
  return apart;
}

std::vector<Span> clipped(std::span<const Span> spans, const Span& bounds) {
  std::vector<Span> inside;
  for (Span span : spans) {
    span.begin = std::max(span.begin, bounds.begin);
    if (span.end.empty() || (!bounds.end.empty() && bounds.end < span.end)) span.end = bounds.end;
    if (span.end.empty() || span.begin < span.end) inside.push_back(std::move(span));
  }
  return inside;
}

bool any_contains(std::span<const Span> spans, std::string_view key) {
  const auto past =
      std::ranges::partition_point(spans, [&](const Span& s) { return s.begin <= key; });
  if (past == spans.begin()) return false;
  const std::string& end = std::prev(past)->end;
  return end.empty() || key < end;
}

}  // namespace regiondb::index
