#include <utility>

#include "query/execute/operators.h"
#include "query/execute/read.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

class TableScan : public Operator {
 public:
  explicit TableScan(std::shared_ptr<Access> access) : access_(std::move(access)) {}

  Stream open(Context& context, Wanted wanted) const override {
    Path path = access_->path(context, wanted);
    const bool is_ordered = path.is_ordered;
    return {read_rows(*access_, std::move(path), context), is_ordered};
  }
  bool explain(Context& context, Wanted wanted, Lines& lines) const override {
    const Path path = access_->path(context, wanted);
    explain_path(*access_, path, lines);
    return path.is_ordered;
  }

 private:
  std::shared_ptr<Access> access_;
};

/// The first row of each input that has one.
class FirstRows : public RowSource {
 public:
  explicit FirstRows(std::vector<Rows> inputs) : inputs_(std::move(inputs)) {}

  const Row* next() override {
    while (next_ < inputs_.size()) {
      if (const Row* row = inputs_[next_++]->next()) return row;
    }
    return nullptr;
  }

 private:
  std::vector<Rows> inputs_;
  std::size_t next_ = 0;
};

class Extremes : public Operator {
 public:
  Extremes(std::vector<std::unique_ptr<Access>> extremes, OperatorPtr all)
      : extremes_(std::move(extremes)), all_(std::move(all)) {}

  Stream open(Context& context, Wanted wanted) const override {
    std::vector<Path> paths = ordered_paths(context);
    if (paths.empty()) return all_->open(context, wanted);
    std::vector<Rows> inputs;
    inputs.reserve(paths.size());
    for (std::size_t i = 0; i < paths.size(); ++i) {
      inputs.push_back(read_rows(*extremes_[i], std::move(paths[i]), context));
    }
    return {std::make_unique<FirstRows>(std::move(inputs))};
  }
  bool explain(Context& context, Wanted wanted, Lines& lines) const override {
    const std::vector<Path> paths = ordered_paths(context);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      explain_under("FIRST ROW OF", lines, [&] { explain_path(*extremes_[i], paths[i], lines); });
    }
    return paths.empty() && all_->explain(context, wanted, lines);
  }

 private:
  std::vector<Path> ordered_paths(Context& context) const {
    std::vector<Path> paths;
    for (const auto& access : extremes_) {
      if (!paths.emplace_back(access->path(context, 1)).is_ordered) return {};
    }
    return paths;
  }

  std::vector<std::unique_ptr<Access>> extremes_;
  OperatorPtr all_;
};

class OneRow : public Operator {
 public:
  Stream open(Context& /*context*/, Wanted /*wanted*/) const override {
    return {listed_rows(unnamed_columns(0), std::vector<Key>(1))};
  }
  bool explain(Context& /*context*/, Wanted /*wanted*/, Lines& lines) const override {
    lines.emplace_back("ONE ROW");
    return false;
  }
};

}  // namespace

OperatorPtr scan_of(std::shared_ptr<Access> access) {
  return std::make_shared<TableScan>(std::move(access));
}

OperatorPtr extremes_of(std::vector<std::unique_ptr<Access>> extremes, OperatorPtr all) {
  if (extremes.empty()) return all;
  return std::make_shared<Extremes>(std::move(extremes), std::move(all));
}

OperatorPtr one_row() { return std::make_shared<OneRow>(); }

}  // namespace regiondb::query
