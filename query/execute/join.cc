#include <utility>

#include "query/execute/joins.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

/// Null puts NULLs in.
void put_into(Row& joined, const JoinStep& step, const Row* row) {
  const std::span<Value> values = joined.values().subspan(step.first);
  for (const std::size_t position : step.columns) {
    if (row != nullptr) {
      values[position] = row->values()[position];
    } else {
      values[position] = {};
    }
  }
}

class JoinedRows : public RowSource {
 public:
  JoinedRows(std::span<const JoinStep> steps, Rows first, Columns columns, Context& context)
      : steps_(steps), levels_(steps.size()), context_(context), row_(std::move(columns)) {
    levels_[0].rows = std::move(first);
  }

  const Row* next() override {
    while (true) {
      context_.check_cancelled();
      if (!advance()) {
        if (at_ == 0) return nullptr;
        --at_;
      } else if (passes(steps_[at_].filter.get(), row_, context_)) {
        if (at_ + 1 == steps_.size()) return &row_;
        descend();
      }
    }
  }

 private:
  struct Level {
    /// Null once it has ended.
    Rows rows{};
    bool has_matched = false;
  };

  bool advance() {
    Level& level = levels_[at_];
    if (!level.rows) return false;
    const Row* const row = level.rows->next();
    if (row == nullptr) level.rows.reset();
    if (row == nullptr && (level.has_matched || !steps_[at_].is_outer)) return false;
    level.has_matched = true;
    put_into(row_, steps_[at_], row);
    return true;
  }

  void descend() {
    const JoinStep& step = steps_[++at_];
    for (const auto& [variable, column] : step.bindings)
      context_.variable(variable->slot) = row_.values()[column->slot];
    levels_[at_] = {step.input->open(context_, {}).rows};
  }

  std::span<const JoinStep> steps_;
  std::vector<Level> levels_;
  std::size_t at_ = 0;
  Context& context_;
  Row row_;
};

class NestedLoops : public Operator {
 public:
  NestedLoops(std::vector<JoinStep> steps, std::size_t width)
      : steps_(std::move(steps)), columns_(unnamed_columns(width)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    Stream first = steps_[0].input->open(context, {});
    return {std::make_unique<JoinedRows>(steps_, std::move(first.rows), columns_, context),
            first.is_ordered};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    const bool is_ordered = steps_[0].input->explain(context, {}, lines);
    for (const JoinStep& step : std::span(steps_).subspan(1)) {
      explain_under(step.is_outer ? "LEFT JOIN" : "JOIN", lines,
                    [&] { step.input->explain(context, {}, lines); });
      if (step.filter) lines.push_back("FILTER " + shown_expression(step.filter));
    }
    return is_ordered;
  }

 private:
  std::vector<JoinStep> steps_;
  Columns columns_;
};

struct FullSides {
  JoinStep left;
  JoinStep right;
  Keying keying;
  NodePtr on;
  Columns columns;
};

/// A left join that marks the right side's rows as they match, and then gives the others.
class FullyJoinedRows : public RowSource {
 public:
  FullyJoinedRows(const FullSides& sides, Context& context)
      : sides_(sides), context_(context), row_(sides.columns) {}

  const Row* next() override {
    if (!table_) start();
    while (left_) {
      if (!reader_) take_left_row();
      if (left_ && find_match()) return &row_;
    }
    while (const auto number = reader_->next(right_values())) {
      if (!matched_[*number]) return &row_;
    }
    return nullptr;
  }

 private:
  std::span<Value> right_values() { return row_.values().subspan(sides_.right.first); }

  void start() {
    table_ = std::make_unique<RowTable>(*sides_.right.input->open(context_, {}).rows, sides_.keying,
                                        context_);
    matched_.resize(table_->size());
    left_ = sides_.left.input->open(context_, {}).rows;
  }

  void take_left_row() {
    const Row* const row = left_->next();
    put_into(row_, sides_.left, row);
    has_matched_ = false;
    if (row == nullptr) left_.reset();
    reader_ = left_ ? std::make_unique<RowTable::Reader>(*table_, context_.inputs(row_.values()))
                    : std::make_unique<RowTable::Reader>(*table_);
  }

  bool find_match() {
    while (const auto number = reader_->next(right_values())) {
      if (!passes(sides_.on.get(), row_, context_)) continue;
      matched_[*number] = true;
      return has_matched_ = true;
    }
    reader_.reset();
    put_into(row_, sides_.right, nullptr);
    return !has_matched_;
  }

  const FullSides& sides_;
  Context& context_;
  Row row_;
  std::unique_ptr<RowTable> table_;
  std::vector<bool> matched_;
  Rows left_;
  std::unique_ptr<RowTable::Reader> reader_;
  bool has_matched_ = false;
};

class FullJoin : public Operator {
 public:
  explicit FullJoin(FullSides sides) : sides_(std::move(sides)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    return {std::make_unique<FullyJoinedRows>(sides_, context)};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    sides_.left.input->explain(context, {}, lines);
    explain_under("FULL JOIN" + (sides_.on ? " ON " + shown_expression(sides_.on) : ""), lines,
                  [&] {
                    explain_under(shown_hash(sides_.keying.keys), lines,
                                  [&] { sides_.right.input->explain(context, {}, lines); });
                  });
    return false;
  }

 private:
  FullSides sides_;
};

}  // namespace

OperatorPtr joined_steps(std::vector<JoinStep> steps, std::size_t width) {
  return std::make_shared<NestedLoops>(std::move(steps), width);
}

OperatorPtr fully_joined(JoinStep left, JoinStep right, Keying keying, NodePtr on,
                         std::size_t width) {
  return std::make_shared<FullJoin>(FullSides{std::move(left), std::move(right), std::move(keying),
                                              std::move(on), unnamed_columns(width)});
}

}  // namespace regiondb::query
