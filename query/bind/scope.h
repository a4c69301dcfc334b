#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "query/plan/relation.h"

namespace regiondb::query {

/// The names that one FROM gives, and their positions in its row.
class Scope {
 public:
  struct Member {
    /// Of a table, view or query of WITH; empty for a subquery.
    std::string name{};
    std::string alias{};
    /// One of these two.
    std::shared_ptr<const Relation> relation{};
    std::shared_ptr<const std::vector<Column>> columns{};
    std::size_t first = 0;
    /// An outer join may give NULL for all of it.
    bool is_optional = false;
    bool alias_is_used = false;

    [[nodiscard]] bool is_named(std::string_view word) const;
    /// Whether that is its alias, or its name if it has no alias.
    [[nodiscard]] bool goes_by(std::string_view word) const;
    [[nodiscard]] std::span<const Column> all_columns() const {
      return relation ? relation->spec().columns : *columns;
    }
  };

  /// How far the scope had come at some moment.
  struct Mark {
    std::size_t members = 0;
    std::size_t entries = 0;
  };

  /// Its columns go after all others.
  void add(Member member, Place place);
  /// For USING: the name is then that of one column, for the two sides of a join that start at
  /// these marks. Gives the condition that they are equal.
  NodePtr merge(const Name& name, JoinKind kind, std::size_t merged_before, Mark left, Mark& right);

  [[nodiscard]] Mark mark() const { return {members.size(), entries_.size()}; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool has_member(std::string_view goes_by) const;

  /// Null if the column is none of these. With `sees_past_aliases`, its qualifier may be the name
  /// of a table that has an alias.
  NodePtr find(const Node& column, bool sees_past_aliases);
  /// The columns of `name.*`, for a table or a family; or of `*` for an empty name.
  std::vector<std::pair<std::string_view, NodePtr>> star(const Name& name, bool sees_past_aliases);
  [[nodiscard]] NodePtr column_of(const Member& member, std::size_t position, Place place) const;
  /// The column at that position of the row, unless it holds the row's time.
  [[nodiscard]] std::optional<Column> described(std::size_t slot) const;
  [[nodiscard]] std::vector<std::string> column_names() const;

  std::vector<Member> members;
  /// Those before it are out of reach, as for the ON of a bracketed outer join.
  Mark visible_from;
  /// Columns are shown with their tables.
  bool is_join = false;

 private:
  struct Entry {
    const Column* column = nullptr;
    std::size_t member = 0;
    std::size_t position = 0;
    /// What USING has made of two columns. It belongs to no member.
    NodePtr merged{};
    /// USING has left it only its qualified name.
    bool is_hidden = false;
  };

  /// The entries from `first` up to `end` that have the name and pass the test; at most one may.
  template <typename Test>
  Entry* only(const Name& name, std::size_t first, std::size_t end, const Test& test);
  static bool is_meant(Member& member, std::string_view qualifier, bool sees_past_aliases);
  [[nodiscard]] NodePtr node_of(const Entry& entry, Place place) const;

  /// In the order of `*`.
  std::vector<Entry> entries_;
  std::size_t width_ = 0;
  std::size_t searches_ = 0;
  /// By folded name; made once there have been many searches.
  std::unordered_multimap<std::string, std::size_t> positions_;
};

}  // namespace regiondb::query
