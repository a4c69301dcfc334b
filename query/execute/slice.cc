#include <algorithm>
#include <utility>

#include "query/execute/operators.h"

namespace regiondb::query {
namespace {

class SlicedRows : public RowSource {
 public:
  SlicedRows(Rows input, std::uint64_t offset, std::uint64_t limit)
      : input_(std::move(input)), to_skip_(offset), to_give_(limit) {}

  const Row* next() override {
    if (to_give_ == 0) return nullptr;
    --to_give_;
    for (; to_skip_ > 0; --to_skip_) {
      if (!input_->skip()) return nullptr;
    }
    return input_->next();
  }

 private:
  Rows input_;
  std::uint64_t to_skip_;
  std::uint64_t to_give_;
};

class Slice : public Operator {
 public:
  Slice(OperatorPtr input, NodePtr limit, NodePtr offset)
      : input_(std::move(input)), limit_(std::move(limit)), offset_(std::move(offset)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    const auto [limit, offset, end] = counts(context);
    return {std::make_unique<SlicedRows>(input_->open(context, end).rows, offset,
                                         limit.value_or(UINT64_MAX))};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    const auto [limit, offset, end] = counts(context);
    input_->explain(context, end, lines);
    if (offset > 0) lines.push_back(fmt::format("OFFSET {}", offset));
    if (limit) lines.push_back(fmt::format("LIMIT {}", *limit));
    return false;
  }

 private:
  struct Counts {
    std::optional<std::uint64_t> limit;
    std::uint64_t offset;
    Wanted end;
  };

  [[nodiscard]] Counts counts(const Context& context) const {
    const auto limit = count_of(limit_, context);
    const std::uint64_t offset = count_of(offset_, context).value_or(0);
    return {limit, offset, limit ? Wanted(*limit + offset) : std::nullopt};
  }

  OperatorPtr input_;
  NodePtr limit_;
  NodePtr offset_;
};

}  // namespace

std::optional<std::uint64_t> count_of(const NodePtr& count, const Context& context) {
  if (!count) return std::nullopt;
  const Value value = engine::evaluate(*count, context.inputs());
  if (value.is_null() || value.as<std::int64_t>() < 0) {
    engine::fail_at(count->place, ErrorCode::out_of_range, "{} is not a number of rows",
                    value.to_string());
  }
  return value.as<std::int64_t>();
}

OperatorPtr unordered(OperatorPtr input) {
  return std::make_shared<Slice>(std::move(input), nullptr, nullptr);
}

OperatorPtr sliced(OperatorPtr input, NodePtr limit, NodePtr offset) {
  if (!limit && !offset) return input;
  return std::make_shared<Slice>(std::move(input), std::move(limit), std::move(offset));
}

}  // namespace regiondb::query
