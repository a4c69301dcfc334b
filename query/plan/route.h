#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/plan/conditions.h"
#include "query/plan/relation.h"

namespace regiondb::query {

/// How the primary key, or an index, arranges a table's rows.
struct Layout {
  /// Null for the primary key.
  const IndexSpec* index = nullptr;
  /// The whole key, as a Range counts its parts.
  Nodes parts{};
  std::vector<Direction> directions{};
  /// How many of them tell one row from all others, if none is NULL.
  std::size_t unique_parts = 0;
  std::size_t salt_buckets = 0;
  /// How many of the parts decide a row's bucket.
  std::size_t hashed_parts = 0;
  NodePtr where{};
  /// The columns that it can give without reading a row, ascending.
  std::vector<std::size_t> columns{};

  /// Whether the key holds the part's values rounded, so that several may share a key.
  [[nodiscard]] bool is_rounded(std::size_t part) const;
  [[nodiscard]] bool is_search() const {
    return index != nullptr && index->kind == IndexKind::search;
  }
};

Nodes key_columns_of(const Relation& relation);
/// The primary key's, and then those of the indexes that can be read, oldest first.
std::vector<Layout> layouts_of(const Relation& relation);

/// What a statement asks of a table.
struct Request {
  /// Bound conditions that must all be true.
  Nodes terms{};
  /// The positions of the columns that it goes on to use.
  std::vector<std::size_t> columns{};
  /// An order that would save it a sort.
  std::vector<SortKey> order{};
  /// The user will see the order in which the rows come.
  bool order_shows = false;
  bool fill_cache = true;
  /// Null without AS OF.
  NodePtr as_of{};
};

/// One scan of a layout.
struct Leg {
  const Layout* layout = nullptr;
  Scan scan{};
  /// No row can match, and the scan is not to be made.
  bool is_empty = false;
  /// Grows with the key parts that all its ranges limit, not counting a hidden tenant.
  std::size_t narrowness = 0;
  /// If there are any, it is a skip scan: `scan` has at most one range, and for each value of the
  /// part after that range's prefix, only these ranges of the following parts are read.
  std::vector<Range> tails{};
  /// After so many values it is cheaper to read all that is left.
  std::uint64_t most_hops = 0;
};

/// How a layout can serve a request, as far as that does not depend on parameters.
struct Route {
  Route(const Relation& relation, const Layout& layout, const Request& request);

  /// The values of `prefix`; empty if no key can have them.
  [[nodiscard]] std::optional<Key> prefix_values(const engine::Inputs& inputs) const;
  /// Empty if the layout may lack rows that the request wants.
  [[nodiscard]] std::optional<Leg> leg(const engine::Inputs& inputs) const;
  /// What `leg.tails` could be; none if a skip scan would leave nothing out.
  [[nodiscard]] std::vector<Range> tails_of(const Leg& leg, const engine::Inputs& inputs) const;
  [[nodiscard]] bool may_skip() const { return may_skip_; }
  [[nodiscard]] bool may_limit() const { return !prefix.empty() || may_narrow_; }
  /// At most one row can match.
  [[nodiscard]] bool is_unique() const { return prefix.size() >= layout->unique_parts; }

  const Layout* layout;
  /// What the leading parts are said to equal.
  Nodes prefix;
  /// The terms that a search index is to look for.
  NodePtr match;
  /// What is left to check on each row; may be null.
  NodePtr filter;
  /// The direction that gives the request's order, if one does.
  std::optional<Order> order;
  /// No row is read.
  bool covers = false;
  ReadOptions read;

 private:
  [[nodiscard]] std::vector<Range> ranges(Key key, const engine::Inputs& inputs) const;

  /// All the request's terms; may be null.
  NodePtr condition_;
  /// A partial index's condition is not among them word for word.
  bool needs_proof_ = false;
  /// They may limit the part after the prefix.
  bool may_narrow_ = false;
  /// They may limit a later one.
  bool may_skip_ = false;
  bool match_has_operators_ = false;
  std::size_t hidden_parts_;
};

/// Reads the request's columns and those of `filter`, which may be null.
ReadOptions read_options(const Relation& relation, const Request& request, const NodePtr& filter);

}  // namespace regiondb::query
