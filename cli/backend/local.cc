#include "cli/backend/local.h"

namespace regiondb::cli {
namespace {

class LocalAnswer final : public Answer {
 public:
  explicit LocalAnswer(Reply reply) : reply_(std::move(reply)) {}

  [[nodiscard]] std::span<const Column> columns() const override { return reply_.columns(); }
  Result<const Row*> next() override { return reply_.next(); }
  [[nodiscard]] std::uint64_t changed() const override { return reply_.changed(); }
  [[nodiscard]] std::span<const std::string> notices() const override { return reply_.notices(); }

 private:
  Reply reply_;
};

class LocalLoad final : public Load {
 public:
  LocalLoad(Table table, const std::vector<std::string>& columns)
      : table_(std::move(table)), loader_(table_.loader(columns).value()) {}

  std::vector<Result<bool>> find(const std::vector<Key>& keys) override {
    std::vector<Result<bool>> found;
    found.reserve(keys.size());
    for (const Key& key : keys) {
      const Result<std::optional<Row>> row = table_.get(key);
      found.push_back(row.ok() ? Result<bool>(row.value().has_value()) : row.error());
    }
    return found;
  }

  std::vector<Result<void>> add(const std::vector<std::vector<Value>>& rows) override {
    std::vector<Result<void>> added;
    added.reserve(rows.size());
    for (const std::vector<Value>& row : rows) added.push_back(loader_.add(row));
    return added;
  }

  LoadReport finish(const JobOptions& job) override { return loader_.finish(job).value(); }

 private:
  Table table_;
  Loader loader_;
};

class LocalBackend final : public Backend {
 public:
  explicit LocalBackend(Store store) : store_(std::move(store)) {}

  [[nodiscard]] bool is_shared() const override { return false; }

  std::vector<Schema> schemas() override {
    std::vector<Schema> all;
    for (const Table& table : store_.tables()) {
      if (const auto schema = table.schema(); schema.ok()) all.push_back(*schema.value());
    }
    return all;
  }

  Result<TableSpec> table(const std::string& name) override {
    const Result<Table> found = store_.table(name);
    if (!found.ok()) return found.error();
    return found.value().schema(snapshot_).value()->table;
  }

  TableSpec create_table(const TableSpec& spec) override {
    return store_.create_table(spec).value().schema().value()->table;
  }

  void drop_table(const std::string& name) override { store_.drop_table(name).value(); }

  std::unique_ptr<Load> load(const std::string& table,
                             const std::vector<std::string>& columns) override {
    return local_load(store_.table(table).value(), columns);
  }

  void hold_snapshot() override { snapshot_ = store_.snapshot(); }

  void release_snapshot() override { snapshot_.reset(); }

  std::uint64_t estimate(const std::string& table, const Key& prefix) override {
    return store_.table(table).value().estimate(scan_of(prefix)).value().rows;
  }

  void scan(const std::string& table, const Key& prefix,
            const std::function<void(const Row&)>& visit) override {
    for (const Row& row : store_.table(table).value().scan(scan_of(prefix)).value()) visit(row);
  }

  VerifyReport verify(const VerifyOptions& options) override {
    return store_.verify(options).value();
  }

  std::uint64_t compact(const CompactOptions& options) override {
    store_.compact(options).value();
    // The background has been sweeping too.
    return store_.statistics().rows_swept;
  }

  FeedPosition backup(const std::filesystem::path& destination) override {
    return store_.backup(destination).value();
  }

  void wait_for_background_work(const JobOptions& job) override {
    store_.wait_for_background_work(job).value();
  }

  FeedPosition feed_position() override { return store_.feed_position(snapshot_).value(); }

  void trim_feed(const FeedPosition& position) override { store_.trim_feed(position).value(); }

  void changes(const std::optional<FeedPosition>& after, bool /*follow*/,
               const std::function<void(const ChangeBatch&)>& visit) override {
    FeedCursor feed = store_.changes(after).value();
    while (const ChangeBatch* const batch = feed.next().value()) visit(*batch);
  }

  void start_session(const SessionOptions& options) override { session_.emplace(store_, options); }

  std::unique_ptr<Answer> execute(const std::string& sql) override {
    return std::make_unique<LocalAnswer>(session_->execute(sql).value());
  }

  bool in_transaction() override { return session_->in_transaction(); }

  void cancel() override { session_->cancel(); }

  IndexNames unheard_builds() override { return {}; }

  void finish_trace() override {
    if (!store_.options().trace.empty()) store_.close().value();
  }

 private:
  [[nodiscard]] Scan scan_of(const Key& prefix) const {
    Scan scan{.read = {.snapshot = snapshot_}};
    if (!prefix.empty()) scan.ranges = {Range::equal(prefix)};
    return scan;
  }

  Store store_;
  std::optional<Snapshot> snapshot_;
  std::optional<Session> session_;
};

}  // namespace

std::unique_ptr<Backend> local_backend(Store store) {
  return std::make_unique<LocalBackend>(std::move(store));
}

std::unique_ptr<Load> local_load(Table table, const std::vector<std::string>& columns) {
  return std::make_unique<LocalLoad>(std::move(table), columns);
}

}  // namespace regiondb::cli
