#pragma once

// What the store should answer, known without a lock and without stopping anyone.
//
// Each key belongs to one thread, which alone writes it, and the threads' keys alternate, so all of
// them meet in every region. A thread therefore knows exactly which of its own rows an answer must
// hold, whatever the others are doing. A row's contents follow from its key and version, so the
// others' rows can still be checked for being whole and for matching the lookup.

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/simulate/settings.h"
#include "regiondb/row.h"

namespace regiondb::cli::simulate {

/// The simulated table: `id`, `version`, `payload`, and a column `tagN` for each index `by_tagN`.
class RowMaker {
 public:
  /// Ids are below this.
  static constexpr std::uint64_t key_space = 1'000'000'000'000;

  /// The simulated clock stands still during a step, and then moves on by this for each operation.
  static constexpr std::chrono::seconds operation_time{60};

  explicit RowMaker(const Settings& settings);

  [[nodiscard]] TableSpec table() const;
  [[nodiscard]] IndexSpec index(std::size_t index) const;
  static std::string index_name(std::size_t index);

  /// Tags are below this. There are about as many as rows, so that a lookup finds few.
  [[nodiscard]] std::uint64_t tag_space() const { return tag_space_; }
  [[nodiscard]] std::uint64_t tag(std::uint64_t id, std::uint64_t version, std::size_t index) const;
  /// A tag near this one that starts no others than the ten with one more digit.
  [[nodiscard]] std::uint64_t stem_of(std::uint64_t tag) const;
  /// As its column holds it: one word.
  static std::string tag_text(std::uint64_t tag);
  [[nodiscard]] Fields row(std::uint64_t id, std::uint64_t version) const;

 private:
  const Settings& settings_;
  std::uint64_t tag_space_;
};

/// One thread's rows. A check that fails throws, naming the row.
class Model {
 public:
  Model(const Settings& settings, std::uint64_t thread);

  [[nodiscard]] const RowMaker& maker() const { return maker_; }
  /// Each row's version, by its id.
  [[nodiscard]] const std::map<std::uint64_t, std::uint64_t>& rows() const { return rows_; }

  void put(std::uint64_t id, std::uint64_t version);
  void erase(std::uint64_t id);
  /// Erases each row of which `is_gone(id, version)` holds.
  void erase_if(const std::function<bool(std::uint64_t, std::uint64_t)>& is_gone);

  /// `row` is what a read of one of this thread's ids gave, or null for none.
  void check_get(std::uint64_t id, const Row* row) const;
  /// `answer` is all that a lookup of `tag` in `index` gave.
  void check_lookup(std::size_t index, std::uint64_t tag, std::span<const Row> answer) const;

  /// The same for the tags that start with `stem`, which come in the order of their text if
  /// `is_sorted`.
  void check_range(std::size_t index, std::uint64_t stem, std::span<const Row> answer,
                   bool is_sorted) const;
  /// `states` is all that a scan of every version gave for one of this thread's rows.
  void check_states(std::span<const Row> states) const;

 private:
  void forget_entries(std::uint64_t id, std::uint64_t version);
  /// What is wrong with `row` as the answer for `id`, if anything.
  [[nodiscard]] std::optional<std::string> fault_in(std::uint64_t id, const Row* row) const;

  RowMaker maker_;
  std::uint64_t thread_;
  std::uint64_t threads_;
  std::size_t most_earlier_;
  std::map<std::uint64_t, std::uint64_t> rows_;
  /// The kept versions before those, oldest first.
  std::map<std::uint64_t, std::vector<std::uint64_t>> earlier_;
  /// For each index, each row's tag and id.
  std::vector<std::set<std::pair<std::uint64_t, std::uint64_t>>> entries_;
};

std::uint64_t id_of(const Row& row);

}  // namespace regiondb::cli::simulate
