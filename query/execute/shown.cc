#include "query/execute/shown.h"

#include <algorithm>

#include "engine/expression/sql_text.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::query {
namespace {

std::string abridged(const std::string& text) {
  constexpr std::size_t shown_characters = 200;
  const std::string_view start = engine::characters(text, 0, shown_characters);
  return start.size() == text.size() ? text : std::string(start) + "...";
}

std::string shown_range(const Range& range, std::span<const NodePtr> parts,
                        std::size_t hidden_parts) {
  Lines tests;
  const auto test = [&](std::size_t part, std::string_view comparison, const Value& value) {
    const std::string_view of_null = comparison == "=" ? "IS" : "IS NOT";
    tests.push_back(fmt::format("{} {} {}", shown_expression(parts[part]),
                                value.is_null() ? of_null : comparison, engine::describe(value)));
  };
  const std::size_t next = range.prefix.size();
  for (std::size_t part = hidden_parts; part < next; ++part) test(part, "=", range.prefix[part]);
  if (range.min && (!range.min->value.is_null() || !range.max)) {
    test(next, range.min->inclusive ? ">=" : ">", range.min->value);
  }
  if (range.max) test(next, range.max->inclusive ? "<=" : "<", range.max->value);
  return joined(tests, std::identity(), " AND ");
}

void explain_ranges(std::string_view label, std::span<const Range> ranges,
                    std::span<const NodePtr> parts, std::size_t hidden_parts, Lines& lines) {
  constexpr std::size_t most_shown = 4;
  std::string text = joined(
      ranges.first(std::min(ranges.size(), most_shown)),
      [&](const Range& range) { return shown_range(range, parts, hidden_parts); }, "; ");
  if (ranges.size() > most_shown) text += fmt::format("; and {} more", ranges.size() - most_shown);
  if (!text.empty()) lines.push_back(fmt::format("  {}: {}", label, text));
}

std::size_t hidden_parts_of(const Relation& relation) { return relation.tenant ? 1 : 0; }

void explain_leg(const Relation& relation, const Leg& leg, bool covers, Lines& lines) {
  const Scan& scan = leg.scan;
  const std::string& table = relation.spec().name;
  if (const IndexSpec* index = leg.layout->index) {
    lines.push_back(shown_index_scan(relation, *index, covers));
  } else {
    const bool is_full = leg.narrowness == 0 && leg.tails.empty();
    lines.push_back((is_full ? "FULL SCAN " : "RANGE SCAN ") + table);
  }
  if (scan.order == Order::reverse) lines.back() += " IN REVERSE";
  if (scan.all_versions) lines.emplace_back("  states: all");
  if (scan.as_of) lines.push_back("  states: as of " + Value(*scan.as_of).to_string());
  if (leg.is_empty) return lines.push_back("  ranges: none");
  explain_ranges("ranges", scan.ranges, leg.layout->parts, hidden_parts_of(relation), lines);
  if (!leg.tails.empty()) {
    const auto hopped = std::span(leg.layout->parts)
                            .subspan(scan.ranges.empty() ? 0 : scan.ranges[0].prefix.size());
    explain_ranges("skip scan, for each " + shown_expression(hopped[0]), leg.tails,
                   hopped.subspan(1), 0, lines);
  }
  if (!scan.match.empty()) lines.push_back("  words: " + engine::describe(scan.match));
  explain_ranges("key ranges", scan.key_ranges, key_columns_of(relation), hidden_parts_of(relation),
                 lines);
  // Regions are shared, and large estimates come from files that are: both tell of other tenants.
  if (relation.tenant) return;
  const ScanEstimate estimate = relation.table.estimate(scan).value();
  lines.push_back(fmt::format("  regions: {}", estimate.regions));
  lines.push_back(fmt::format("  estimated rows: {}", estimate.rows));
}

}  // namespace

std::string shown_expression(const NodePtr& node) { return abridged(engine::to_sql(*node)); }

std::string shown_key(const SortKey& key) {
  const bool ascending = key.direction == Direction::ascending;
  const std::string_view nulls = ascending ? " NULLS LAST" : " NULLS FIRST";
  return fmt::format("{}{}{}", shown_expression(key.expression), ascending ? "" : " DESC",
                     key.nulls_largest ? nulls : "");
}

std::string shown_hash(const Nodes& keys) {
  return keys.empty() ? "KEPT ROWS OF" : "HASH BY " + joined(keys, shown_expression) + " OF";
}

std::string shown_index_scan(const Relation& relation, const IndexSpec& index, bool covers) {
  return fmt::format("INDEX SCAN {} USING {} ({}{})", relation.spec().name, index.name,
                     name_of(index.kind), covers ? ", covering" : "");
}

void explain_under(std::string heading, Lines& lines, const std::function<void()>& explain) {
  lines.push_back(std::move(heading));
  const std::size_t first = lines.size();
  explain();
  for (std::string& line : std::span(lines).subspan(first)) line.insert(0, "  ");
}

void explain_path(const Access& access, const Path& path, Lines& lines) {
  const Relation& relation = access.relation();
  if (path.kind == Path::Kind::lookup) {
    lines.push_back("KEY LOOKUP " + relation.spec().name);
    if (path.key) {
      explain_ranges("key", {{Range::equal(*path.key)}}, key_columns_of(relation),
                     hidden_parts_of(relation), lines);
    } else {
      lines.emplace_back("  key: none");
    }
  } else if (path.kind == Path::Kind::scan) {
    explain_leg(relation, path.legs[0], path.covers, lines);
  } else {
    explain_under(path.kind == Path::Kind::any_leg ? "UNION OF" : "INTERSECTION OF", lines, [&] {
      for (const Leg& leg : path.legs) explain_leg(relation, leg, false, lines);
    });
  }
  if (path.filter != nullptr) lines.push_back("FILTER " + abridged(engine::to_sql(*path.filter)));
}

}  // namespace regiondb::query
