// Groups are held in memory while they fit in half of `sort_bytes`. Rows of any further groups go
// to a sorter, under their group's key. So do the values of DISTINCT aggregates, under the group's
// key, the aggregate's number and the value, which brings repeats together; and likewise those of
// aggregates with WITHIN GROUP, in their order. At the end the held groups are merged with the
// sorted records.

#include "query/execute/group.h"

#include <map>

#include "engine/codec/bytes.h"
#include "engine/sort/sorter.h"
#include "query/execute/accumulator.h"
#include "query/execute/ordered_aggregate.h"

namespace regiondb::query {
namespace {

class GroupedRows : public RowSource {
 public:
  GroupedRows(Rows input, const Grouping& grouping, bool is_ordered, Context& context)
      : input_(std::move(input)),
        grouping_(grouping),
        aggregates_(grouping.aggregates),
        is_ordered_(is_ordered),
        context_(context),
        budget_bytes_(context.store().options().sort_bytes / 2),
        row_(grouping.columns) {}

  const Row* next() override {
    while (!held_.empty() || record_ || take_input()) {
      context_.check_cancelled();
      finish_first_group();
      if (passes(grouping_.having.get(), row_, context_)) return &row_;
    }
    return nullptr;
  }

 private:
  struct Group {
    Key keys;
    std::vector<Accumulator> accumulators;
  };

  /// A record's value starts with the length of its group's key, and then with this for a row, or
  /// else with one more than the number of a DISTINCT or ordered aggregate.
  static constexpr std::uint64_t whole_row = 0;

  /// Takes all of it, or if it is ordered, one group's rows. False if there is no group left.
  bool take_input() {
    sorter_.reset();
    held_bytes_ = 0;
    if (!started_) {
      started_ = true;
      // Without keys there is one group, even of no rows.
      if (grouping_.keys.empty()) held_[""].accumulators.resize(aggregates_.size());
      pending_ = input_->next();
    }
    for (; pending_ != nullptr; pending_ = input_->next()) {
      const engine::Inputs inputs = context_.inputs(pending_->values());
      key_.clear();
      put_sort_key(key_, grouping_.keys, inputs);
      if (is_ordered_ && !held_.empty() && held_.begin()->first != key_) break;
      add_row(inputs);
    }
    if (sorter_) record_ = sorter_->next();
    return !held_.empty();
  }

  const Value& argument(const Node& aggregate, const engine::Inputs& inputs) {
    const Node* const operand = fed_operand(aggregate);
    return operand != nullptr ? engine::evaluate(*operand, inputs, scratch_) : any_value_;
  }

  Group* held_group(const engine::Inputs& inputs) {
    const auto found = held_.lower_bound(key_);
    if (found != held_.end() && found->first == key_) return &found->second;
    if (held_bytes_ > budget_bytes_) return nullptr;
    Group& group = held_.emplace_hint(found, key_, Group())->second;
    for (const SortKey& key : grouping_.keys) {
      group.keys.push_back(engine::evaluate(*key.expression, inputs));
    }
    group.accumulators.resize(aggregates_.size());
    constexpr std::size_t map_entry_bytes = 160;
    held_bytes_ += map_entry_bytes + 2 * key_.size() + group.keys.size() * sizeof(Value) +
                   aggregates_.size() * sizeof(Accumulator);
    return &group;
  }

  /// Computes each argument once, since it may be volatile.
  void add_row(const engine::Inputs& inputs) {
    Group* group = held_group(inputs);
    std::string spilled;
    if (group == nullptr) spilled = start_row_record(inputs);
    for (std::size_t i = 0; i < aggregates_.size(); ++i) {
      const Node& aggregate = *aggregates_[i];
      const Value& value = argument(aggregate, inputs);
      if (aggregate.distinct || engine::is_ordered_aggregate(aggregate.operation)) {
        spill_value(i, value, inputs);
      }
      if (aggregate.distinct) continue;
      if (group != nullptr) {
        held_bytes_ += group->accumulators[i].add(aggregate, value);
      } else {
        engine::put_value(spilled, value);
      }
    }
    if (group == nullptr) sorter_->add(key_, spilled);
  }

  std::string start_record(std::uint64_t kind) {
    if (!sorter_) sorter_.emplace(context_.scratch(), budget_bytes_);
    std::string value;
    engine::put_number(value, key_.size());
    engine::put_number(value, kind);
    return value;
  }

  std::string start_row_record(const engine::Inputs& inputs) {
    std::string value = start_record(whole_row);
    for (const SortKey& key : grouping_.keys) {
      engine::put_value(value, engine::evaluate(*key.expression, inputs, scratch_));
    }
    return value;
  }

  void spill_value(std::size_t number, const Value& argument, const engine::Inputs& inputs) {
    const Node& aggregate = *aggregates_[number];
    if (argument.is_null() && !picks_a_row(aggregate)) return;
    std::string value = start_record(number + 1);
    engine::put_value(value, argument);
    std::string key = key_;
    engine::put_number(key, number);
    if (aggregate.distinct) {
      put_sort_value(key, argument, aggregate.operand(0).type);
    } else {
      put_group_order(key, aggregate, argument, inputs);
    }
    sorter_->add(key, value);
  }

  /// A group's rows sort before its values, so they have been counted by the time this is made.
  OrderedAggregate& ordered(std::size_t number, const Group& group) {
    return ordered_
        .try_emplace(number, *aggregates_[number], group.accumulators[number].count(),
                     context_.inputs())
        .first->second;
  }

  void absorb_record(Group& group) {
    std::string_view value = record_->value;
    engine::take_number(value);
    if (const std::uint64_t kind = engine::take_number(value); kind != whole_row) {
      const Node& aggregate = *aggregates_[kind - 1];
      if (!aggregate.distinct) return ordered(kind - 1, group).add(engine::take_value(value));
      if (record_->key == last_distinct_) return;
      last_distinct_ = record_->key;
      group.accumulators[kind - 1].add(aggregate, engine::take_value(value));
      return;
    }
    for (Value& key : group.keys) key = engine::take_value(value);
    for (std::size_t i = 0; i < aggregates_.size(); ++i) {
      if (aggregates_[i]->distinct) continue;
      group.accumulators[i].add(*aggregates_[i], engine::take_value(value));
    }
  }

  void finish_first_group() {
    Group group;
    std::string key;
    if (!held_.empty() && (!record_ || held_.begin()->first <= record_->key)) {
      auto first = held_.extract(held_.begin());
      key = std::move(first.key());
      group = std::move(first.mapped());
    } else {
      std::string_view value = record_->value;
      key = record_->key.substr(0, engine::take_number(value));
      group = {Key(grouping_.keys.size()), std::vector<Accumulator>(aggregates_.size())};
    }
    for (; record_ && record_->key.starts_with(key); record_ = sorter_->next()) {
      context_.check_cancelled();
      absorb_record(group);
    }
    auto out = std::ranges::move(group.keys, row_.values().begin()).out;
    for (std::size_t i = 0; i < aggregates_.size(); ++i) {
      *out++ = engine::is_ordered_aggregate(aggregates_[i]->operation)
                   ? ordered(i, group).finish()
                   : group.accumulators[i].finish(*aggregates_[i]);
    }
    ordered_.clear();
  }

  Rows input_;
  const Grouping& grouping_;
  const Nodes& aggregates_;
  bool is_ordered_;
  Context& context_;
  std::size_t budget_bytes_;
  Row row_;

  bool started_ = false;
  /// The input's next row, and the key of the last one looked at.
  const Row* pending_ = nullptr;
  std::string key_;
  std::map<std::string, Group> held_;
  std::size_t held_bytes_ = 0;
  std::optional<engine::Sorter> sorter_;
  std::optional<engine::Record> record_;
  std::string last_distinct_;
  /// Of the group that is being finished, by their numbers.
  std::map<std::size_t, OrderedAggregate> ordered_;
  Value scratch_;
  /// What COUNT(*) counts.
  const Value any_value_ = true;
};

}  // namespace

Rows grouped_rows(Rows input, const Grouping& grouping, bool is_ordered, Context& context) {
  return std::make_unique<GroupedRows>(std::move(input), grouping, is_ordered, context);
}

}  // namespace regiondb::query
