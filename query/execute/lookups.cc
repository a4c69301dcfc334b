// The two ways in which an input that is opened over and over finds its rows.

#include <utility>

#include "query/execute/joins.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

class ProbedRows : public RowSource {
 public:
  ProbedRows(const RowTable& table, Columns columns, const Context& context)
      : reader_(table, context.inputs()), row_(std::move(columns)) {}

  const Row* next() override { return reader_.next(row_.values()) ? &row_ : nullptr; }

 private:
  RowTable::Reader reader_;
  Row row_;
};

class HashLookup : public Operator {
 public:
  HashLookup(OperatorPtr input, Keying keying, std::size_t width)
      : input_(std::move(input)), keying_(std::move(keying)), columns_(unnamed_columns(width)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    std::shared_ptr<RowTable>& table = context.kept_by<RowTable>(this);
    if (!table)
      table = std::make_shared<RowTable>(*input_->open(context, {}).rows, keying_, context);
    return {std::make_unique<ProbedRows>(*table, columns_, context)};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    explain_under(shown_hash(keying_.keys), lines, [&] { input_->explain(context, {}, lines); });
    return false;
  }

 private:
  OperatorPtr input_;
  Keying keying_;
  Columns columns_;
};

class IndexLookup : public Operator {
 public:
  explicit IndexLookup(Seek seek) : seek_(std::move(seek)), scan_(scan_of(seek_.access)) {}

  Stream open(Context& context, Wanted wanted) const override {
    if (seek_.by_hash && has_sought_enough(context)) return seek_.by_hash->open(context, wanted);
    return scan_->open(context, wanted);
  }

  bool explain(Context& /*context*/, Wanted /*wanted*/, Lines& lines) const override {
    const Relation& relation = seek_.access->relation();
    const Route* const route = seek_.route;
    if (route == nullptr) {
      lines.push_back("UNION OF SCANS OF " + relation.spec().name);
    } else if (route->layout->index != nullptr) {
      lines.push_back(shown_index_scan(relation, *route->layout->index, route->covers));
    } else {
      lines.push_back((route->is_unique() ? "KEY LOOKUP " : "RANGE SCAN ") + relation.spec().name);
    }
    lines.push_back("  for each row: " + shown_expression(seek_.condition));
    if (seek_.by_hash) lines.emplace_back("  for many rows: a hash");
    return route != nullptr && route->order;
  }

 private:
  struct Effort {
    std::uint64_t work_before = 0;
    std::uint64_t seeks = 0;
    std::uint64_t most_work = 0;
  };

  /// No estimate of the outer rows can be trusted, and a LIMIT may end them at any time. So seeking
  /// goes on until it has cost a fair part of what the hash would.
  bool has_sought_enough(Context& context) const {
    constexpr std::uint64_t free_seeks = 32;
    constexpr std::uint64_t scanned_rows_per_work = 4;
    const std::uint64_t work = work_in(context.counters);
    std::shared_ptr<Effort>& effort = context.kept_by<Effort>(this);
    if (!effort) effort = std::make_shared<Effort>(Effort{work});
    if (++effort->seeks == free_seeks)
      effort->most_work = seek_.whole->fewest_rows(context) / scanned_rows_per_work;
    return effort->seeks > free_seeks && work - effort->work_before > effort->most_work;
  }

  Seek seek_;
  OperatorPtr scan_;
};

}  // namespace

OperatorPtr hashed(OperatorPtr input, Keying keying, std::size_t width) {
  return std::make_shared<HashLookup>(std::move(input), std::move(keying), width);
}

OperatorPtr sought_by(Seek seek) { return std::make_shared<IndexLookup>(std::move(seek)); }

}  // namespace regiondb::query
