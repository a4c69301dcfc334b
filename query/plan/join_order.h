#pragma once

#include <bitset>
#include <cstddef>
#include <span>
#include <vector>

#include "query/bind/bound_query.h"
#include "query/planning.h"
#include "regiondb/limits.h"

namespace regiondb::query {

/// Some of a join's members, by their numbers.
using Members = std::bitset<limits::joined_tables>;

/// Sources that may be joined in any order, but that the optional side of a LEFT join must follow
/// all that its ON uses.
struct JoinGraph {
  struct Member {
    const BoundSource* source = nullptr;
    bool is_outer = false;
    /// What must come before it.
    Members needs{};
  };
  struct Term {
    NodePtr node{};
    Members uses{};
    /// The outer member whose ON it is a part of, if any.
    Members owner{};
  };

  /// `where` is bound to the row of the whole FROM.
  JoinGraph(const BoundSource& join, const Nodes& where);

  [[nodiscard]] std::size_t member_at(std::size_t slot) const;
  [[nodiscard]] Members used_by(const Node& node) const;

  std::vector<Member> members;
  std::vector<Term> terms;

 private:
  void add(const BoundSource& source);
};

/// Greedily: from each of a few starts, it adds the member that leaves the fewest rows. A join
/// that `repeats` builds its hashes once for all its openings.
std::vector<std::size_t> join_order(const JoinGraph& graph, bool repeats, Planning& planning);

}  // namespace regiondb::query
