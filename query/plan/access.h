#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/plan/route.h"

namespace regiondb::query {

/// How one run of a statement gets its rows.
struct Path {
  enum class Kind : std::uint8_t {
    lookup,  ///< By the whole primary key.
    scan,
    any_leg,    ///< The keys that some leg gives are looked up.
    every_leg,  ///< Those that all legs give.
  };

  Kind kind = Kind::scan;
  /// Of a lookup; empty if no row can match.
  std::optional<Key> key{};
  std::vector<Leg> legs{};
  /// To check on each row; may be null.
  const Node* filter = nullptr;
  /// For rows that are looked up. Its snapshot is not set.
  const ReadOptions* read = nullptr;
  /// The rows come in the request's order.
  bool is_ordered = false;
  bool covers = false;
};

inline std::uint64_t work_in(const ScanCounters& counters) {
  return counters.regions_sought + counters.entries_read + counters.rows_read;
}
/// After so much, a choice that rests on estimates is made anew.
inline constexpr std::uint64_t work_between_choices = 10'000;

/// Finds the cheapest path to a request's rows.
///
/// Estimates cost as much as reading a thousand entries, so a choice of index is kept from one run
/// to the next, until it has read a few times that much. A statement that stays cheap then seldom
/// pays for them, and one that has turned costly chooses anew each time.
class Access {
 public:
  /// Only the indexes named in `hinted` are used, if any of them can be.
  Access(std::shared_ptr<const Relation> relation, Request request, bool use_indexes,
         const std::vector<std::string>& hinted);
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access() = default;

  /// `limit` is the most rows that will be read if they come in order.
  Path path(Context& context, std::optional<std::uint64_t> limit);
  void note_work(const ScanCounters& counters) { work_since_choice_ += work_in(counters); }

  [[nodiscard]] const Relation& relation() const { return *relation_; }
  [[nodiscard]] bool is_lookup() const { return hinted_.empty() && routes_[0].is_unique(); }
  [[nodiscard]] bool can_order() const;
  /// Those that it may take.
  [[nodiscard]] std::vector<const Route*> routes() const;
  /// What the narrowest of them would read.
  [[nodiscard]] std::uint64_t fewest_rows(const Context& context) const;

 private:
  class Chooser;
  [[nodiscard]] Path scan_path(const Route& route, Leg leg, std::optional<std::uint64_t> limit,
                               Context& context) const;

  std::shared_ptr<const Relation> relation_;
  Request request_;
  std::vector<Layout> layouts_;
  /// One for each layout.
  std::vector<Route> routes_;
  std::vector<const Route*> hinted_;
  /// For paths of several legs, whose rows are checked in full.
  NodePtr condition_;
  ReadOptions read_;

  const Route* chosen_ = nullptr;
  /// Not 0 if the choice was a skip scan.
  std::uint64_t chosen_hops_ = 0;
  std::uint64_t work_since_choice_ = 0;
};

}  // namespace regiondb::query
