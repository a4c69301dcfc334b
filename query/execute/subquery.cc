#include "query/execute/subquery.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/codec/bytes.h"

namespace regiondb::query {
namespace {

/// A subquery's answers by its variables' values, since many outer rows may share them.
class Answers {
 public:
  explicit Answers(Context& context) : context_(context) {}
  Answers(const Answers&) = delete;
  Answers& operator=(const Answers&) = delete;
  ~Answers() { context_.held_bytes -= bytes_; }

  [[nodiscard]] const Value* find(const std::string& key) const {
    const auto found = answers_.find(key);
    return found != answers_.end() ? &found->second : nullptr;
  }

  const Value& add(const std::string& key, Value answer) {
    // The other half is for hashes.
    if (context_.free_bytes() < context_.store().options().sort_bytes / 4) {
      answers_ = Map();
      context_.held_bytes -= std::exchange(bytes_, 0);
    }
    constexpr std::size_t entry_bytes = 128;
    const std::size_t bytes = entry_bytes + key.size() + content_bytes(answer);
    bytes_ += bytes;
    context_.held_bytes += bytes;
    return answers_.emplace(key, std::move(answer)).first->second;
  }

 private:
  using Map = std::unordered_map<std::string, Value>;

  Context& context_;
  Map answers_;
  std::size_t bytes_ = 0;
};

class Subquery : public engine::Callback {
 public:
  explicit Subquery(SubqueryPlan plan) : plan_(std::move(plan)) {}

  [[nodiscard]] Value call(const Node& node, const engine::Inputs& inputs) const override {
    Context& context = Context::of(inputs);
    std::string key;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      engine::put_value(
          key, context.variable(plan_.variables[i]) = engine::evaluate(node.operand(i), inputs));
    }
    std::shared_ptr<Answers>& answers = context.kept_by<Answers>(this);
    if (!answers) answers = std::make_shared<Answers>(context);
    const Value* const known = answers->find(key);
    if (known != nullptr) return *known;
    return answers->add(key, answer(context));
  }

 private:
  Value answer(Context& context) const {
    if (plan_.operation == Operation::subquery) return only_value(*plan_.rows, context);
    const bool is_found = has_any_row(*plan_.rows, context);
    if (is_found || plan_.operation == Operation::exists) return is_found;
    const bool seeks_null =
        std::ranges::any_of(std::span(plan_.variables).last(plan_.sought_parts),
                            [&](std::uint32_t slot) { return context.variable(slot).is_null(); });
    return has_any_row(seeks_null ? *plan_.doubtful_for_null : *plan_.doubtful_rows, context)
               ? Value()
               : Value(false);
  }

  SubqueryPlan plan_;
};

}  // namespace

std::shared_ptr<const engine::Callback> subquery_callback(SubqueryPlan plan) {
  return std::make_shared<Subquery>(std::move(plan));
}

bool has_any_row(const Operator& query, Context& context) {
  return query.open(context, 1).rows->next() != nullptr;
}

Value only_value(const Operator& query, Context& context) {
  const Rows rows = query.open(context, 2).rows;
  const Row* const row = rows->next();
  if (row == nullptr) return {};
  Value value = row->values()[0];
  if (rows->next() != nullptr) {
    engine::fail(ErrorCode::invalid_argument, "a subquery used as a value has more than one row");
  }
  return value;
}

}  // namespace regiondb::query
