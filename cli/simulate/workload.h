#pragma once

#include <cstdint>
#include <vector>

#include "cli/simulate/model.h"
#include "cli/simulate/random.h"
#include "cli/simulate/settings.h"

namespace regiondb::cli::simulate {

struct Operation {
  Action action = Action::lookup;
  std::uint64_t id = 0;
  /// Of the row that an insert or update writes.
  std::uint64_t version = 0;
  /// What a lookup asks for, if the table has indexes.
  std::size_t index = 0;
  std::uint64_t tag = 0;
  /// It asks for all tags that start as `tag` does.
  bool is_range = false;
};

/// One thread's operations. They follow from the settings alone, never from an answer or a clock.
class Workload {
 public:
  Workload(const Settings& settings, std::uint64_t thread);

  /// Makes the operation that has this number in the whole run, and applies it to the model.
  Operation next(std::uint64_t number);

  [[nodiscard]] const Model& model() const { return model_; }
  Model& model() { return model_; }
  /// A hash of the operations so far.
  [[nodiscard]] std::uint64_t digest() const { return Random(digest_).next(); }

 private:
  Action draw_action(const PerAction& mix);
  /// A place in the key space, from 0 to 1. `progress` is the part of the run that is done.
  double draw_place(Action action, double progress);
  /// The first of this thread's rows from `id` on, or else its last. There must be one.
  [[nodiscard]] std::uint64_t row_from(std::uint64_t id) const;
  void aim_lookup(Operation& lookup);
  void remember_old_row(std::uint64_t id);

  const Settings& settings_;
  std::uint64_t thread_;
  Random random_;
  Random digest_{0};
  Model model_;
  /// The ids and versions of some rows that were changed or deleted.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> old_rows_;
};

}  // namespace regiondb::cli::simulate
