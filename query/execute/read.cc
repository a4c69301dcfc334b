#include "query/execute/read.h"

#include <utility>

#include "engine/codec/key_codec.h"
#include "engine/sort/sorter.h"
#include "query/execute/wide_rows.h"
#include "query/plan/hops.h"

namespace regiondb::query {
namespace {

ReadOptions at_snapshot(ReadOptions read, Context& context) {
  read.snapshot = context.snapshot();
  return read;
}

bool is_unbounded(const Relation& relation, const Scan& scan) {
  if (!scan.ranges.empty() || !scan.key_ranges.empty() || !scan.match.empty() || scan.limit)
    return false;
  return scan.index.empty() || !relation.schema->find_index(scan.index)->spec.where;
}

class LookedUpRow : public RowSource {
 public:
  LookedUpRow(const Table& table, const Path& path, Context& context)
      : filter_(path.filter), context_(context) {
    if (!path.key) return;
    row_ = table.get(*path.key, at_snapshot(*path.read, context)).value();
    context.note_read(
        {.table = table.name(), .counters = {.regions_sought = 1, .rows_read = row_ ? 1U : 0U}});
  }

  const Row* next() override {
    const bool is_first = !std::exchange(started_, true);
    return is_first && row_ && passes(filter_, *row_, context_) ? &*row_ : nullptr;
  }

 private:
  const Node* filter_;
  const Context& context_;
  std::optional<Row> row_;
  bool started_ = false;
};

class ScannedRows : public RowSource {
 public:
  ScannedRows(Access& access, const Scan& scan, const Node* filter, Context& context)
      : access_(access),
        filter_(filter),
        context_(context),
        index_(scan.index),
        is_unbounded_(is_unbounded(access.relation(), scan)),
        cursor_(access.relation().table.scan(scan).value()) {}
  ScannedRows(const ScannedRows&) = delete;
  ScannedRows& operator=(const ScannedRows&) = delete;
  ~ScannedRows() override {
    const ScanCounters counters = cursor_.counters();
    access_.note_work(counters);
    context_.note_read(
        {access_.relation().table.name(), index_, is_unbounded_ && has_ended_, counters});
  }

  const Row* next() override {
    while (const Row* row = cursor_.next().value()) {
      context_.check_cancelled();
      if (passes(filter_, *row, context_)) return row;
    }
    has_ended_ = true;
    return nullptr;
  }

 private:
  Access& access_;
  const Node* filter_;
  Context& context_;
  std::string index_;
  bool is_unbounded_;
  bool has_ended_ = false;
  Cursor cursor_;
};

class SkippedRows : public RowSource {
 public:
  SkippedRows(Access& access, Path path, Context& context)
      : access_(access),
        path_(std::move(path)),
        context_(context),
        hops_(access.relation(), path_.legs[0]),
        hops_left_(path_.legs[0].most_hops) {}

  const Row* next() override {
    while (rows_ || start_next_scan()) {
      if (const Row* row = rows_->next()) return row;
      rows_.reset();
    }
    return nullptr;
  }

 private:
  bool start_next_scan() {
    if (is_last_) return false;
    is_last_ = hops_left_-- == 0;
    ScannedRows probe(access_, hops_.probe(), nullptr, context_);
    const Row* const first = probe.next();
    if (first == nullptr) return false;
    rows_.emplace(access_, is_last_ ? hops_.rest() : hops_.pass(*first), path_.filter, context_);
    return true;
  }

  Access& access_;
  Path path_;
  Context& context_;
  Hops hops_;
  std::uint64_t hops_left_;
  bool is_last_ = false;
  std::optional<ScannedRows> rows_;
};

/// Sorts together the primary keys that all legs give, and looks up those that came often enough.
class CombinedRows : public RowSource {
 public:
  CombinedRows(Access& access, Path path, Context& context)
      : access_(access),
        path_(std::move(path)),
        context_(context),
        keys_(context.scratch(), context.store().options().sort_bytes) {
    const Relation& relation = access.relation();
    for (std::size_t i = 0; i < relation.key.size(); ++i) {
      parts_.push_back(
          {relation.spec().columns[relation.key[i]].type, relation.spec().key[i].direction});
    }
  }

  const Row* next() override {
    if (!std::exchange(started_, true)) collect_keys();
    while (next_ < rows_.size() || fetch_rows()) {
      const std::optional<Row>& row = rows_[next_++];
      if (row && passes(path_.filter, *row, context_)) return &*row;
    }
    return nullptr;
  }

 private:
  void collect_keys() {
    const std::vector<std::size_t>& positions = access_.relation().key;
    std::string key;
    for (const Leg& leg : path_.legs) {
      ScannedRows rows(access_, leg.scan, nullptr, context_);
      while (const Row* row = rows.next()) {
        key.clear();
        for (std::size_t i = 0; i < parts_.size(); ++i) {
          engine::put_key_part(key, row->values()[positions[i]], parts_[i]);
        }
        keys_.add(key, {});
      }
    }
  }

  bool fetch_rows() {
    constexpr std::size_t rows_at_once = 64;
    const std::size_t repeats_needed = path_.kind == Path::Kind::every_leg ? path_.legs.size() : 1;
    std::vector<Key> wanted;
    while (!exhausted_ && wanted.size() < rows_at_once) {
      context_.check_cancelled();
      const auto record = keys_.next();
      exhausted_ = !record;
      if (exhausted_) break;
      repeats_ = record->key == last_key_ ? repeats_ + 1 : 1;
      last_key_ = record->key;
      if (repeats_ != repeats_needed) continue;
      Key& key = wanted.emplace_back(parts_.size());
      std::string_view bytes = last_key_;
      for (std::size_t i = 0; i < key.size(); ++i) engine::take_key_part(bytes, parts_[i], key[i]);
    }
    if (wanted.empty()) return false;
    rows_ = access_.relation().table.get_many(wanted, at_snapshot(*path_.read, context_)).value();
    context_.note_read(
        {.table = access_.relation().table.name(), .counters = {.rows_read = rows_.size()}});
    next_ = 0;
    return true;
  }

  Access& access_;
  Path path_;
  Context& context_;
  std::vector<engine::KeyPart> parts_;
  engine::Sorter keys_;
  bool started_ = false;
  bool exhausted_ = false;
  std::string last_key_;
  std::size_t repeats_ = 0;
  std::vector<std::optional<Row>> rows_;
  std::size_t next_ = 0;
};

Rows rows_on(Access& access, Path path, Context& context) {
  if (path.kind == Path::Kind::lookup) {
    return std::make_unique<LookedUpRow>(access.relation().table, path, context);
  }
  if (path.kind != Path::Kind::scan) {
    return std::make_unique<CombinedRows>(access, std::move(path), context);
  }
  if (path.legs[0].is_empty) return listed_rows(std::make_shared<std::vector<Column>>(), {});
  if (!path.legs[0].tails.empty())
    return std::make_unique<SkippedRows>(access, std::move(path), context);
  return std::make_unique<ScannedRows>(access, path.legs[0].scan, path.filter, context);
}

}  // namespace

Rows read_rows(Access& access, Path path, Context& context) {
  if (!access.relation().wide) return rows_on(access, std::move(path), context);
  const Node* const filter = std::exchange(path.filter, nullptr);
  return widened_rows(access.relation(), rows_on(access, std::move(path), context), filter,
                      context);
}

}  // namespace regiondb::query
