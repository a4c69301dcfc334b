// The other end of each request is in server/admin_requests.cc.

#include "cli/backend/served.h"

#include <algorithm>
#include <atomic>

#include "cli/backend/link.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

/// For a request that is answered with one value, or with none.
template <typename T = void>
T ask(Link& link, std::string_view request, const std::string& arguments = {},
      const Link::Progress& progress = {}) {
  link.send(request, arguments, progress);
  if constexpr (std::is_void_v<T>) {
    link.finish();
  } else {
    T value = link.take<T>();
    link.finish();
    return value;
  }
}

Row take_columns(Link& link) {
  return Row(std::make_shared<std::vector<Column>>(link.take<std::vector<Column>>()));
}

/// False at the end.
bool take_values(Link& link, Row& row) {
  std::optional<std::vector<Value>> values = link.next<std::vector<Value>>();
  if (!values) return false;
  values->resize(row.values().size());
  std::ranges::move(*values, row.values().begin());
  return true;
}

class ServedAnswer final : public Answer {
 public:
  ServedAnswer(Link& link, const std::atomic<bool>& cancelled)
      : link_(link),
        cancelled_(cancelled),
        row_(take_columns(link)),
        changed_(link.take<std::uint64_t>()),
        notices_(link.take<std::vector<std::string>>()) {
    if (row_.columns().empty()) link.finish();
  }

  [[nodiscard]] std::span<const Column> columns() const override { return row_.columns(); }
  Result<const Row*> next() override {
    // The server may have sent all the rows already.
    if (cancelled_) return Error{ErrorCode::cancelled, "the statement was cancelled"};
    return take_values(link_, row_) ? &row_ : nullptr;
  }
  [[nodiscard]] std::uint64_t changed() const override { return changed_; }
  [[nodiscard]] std::span<const std::string> notices() const override { return notices_; }

 private:
  Link& link_;
  const std::atomic<bool>& cancelled_;
  Row row_;
  std::uint64_t changed_;
  std::vector<std::string> notices_;
};

class ServedLoad final : public Load {
 public:
  ServedLoad(Link& link, std::string table) : link_(link), table_(std::move(table)) {}

  std::vector<Result<bool>> find(const std::vector<Key>& keys) override {
    return ask<std::vector<Result<bool>>>(link_, "find_rows", wire::pack(table_, keys));
  }
  std::vector<Result<void>> add(const std::vector<std::vector<Value>>& rows) override {
    return ask<std::vector<Result<void>>>(link_, "add_rows", wire::pack(rows));
  }
  LoadReport finish(const JobOptions& job) override {
    return ask<LoadReport>(link_, "finish_load", {}, job.progress);
  }

 private:
  Link& link_;
  std::string table_;
};

class ServedBackend final : public Backend {
 public:
  explicit ServedBackend(std::unique_ptr<Link> link) : link_(std::move(link)) {
    ask(*link_, "hello", wire::pack(version()));
  }

  [[nodiscard]] bool is_shared() const override { return true; }

  std::vector<Schema> schemas() override { return ask<std::vector<Schema>>(*link_, "schemas"); }

  Result<TableSpec> table(const std::string& name) override {
    return ask<Result<TableSpec>>(*link_, "table", wire::pack(name));
  }

  TableSpec create_table(const TableSpec& spec) override {
    return ask<TableSpec>(*link_, "create_table", wire::pack(spec));
  }

  void drop_table(const std::string& name) override { ask(*link_, "drop_table", wire::pack(name)); }

  std::unique_ptr<Load> load(const std::string& table,
                             const std::vector<std::string>& columns) override {
    ask(*link_, "start_load", wire::pack(table, columns));
    return std::make_unique<ServedLoad>(*link_, table);
  }

  void hold_snapshot() override { ask(*link_, "hold_snapshot"); }

  void release_snapshot() override { ask(*link_, "release_snapshot"); }

  std::uint64_t estimate(const std::string& table, const Key& prefix) override {
    return ask<std::uint64_t>(*link_, "estimate", wire::pack(table, prefix));
  }

  void scan(const std::string& table, const Key& prefix,
            const std::function<void(const Row&)>& visit) override {
    link_->send("scan", wire::pack(table, prefix));
    for (Row row = take_columns(*link_); take_values(*link_, row);) visit(row);
  }

  VerifyReport verify(const VerifyOptions& options) override {
    return ask<VerifyReport>(*link_, "verify", wire::pack(options.repair), options.job.progress);
  }

  std::uint64_t compact(const CompactOptions& options) override {
    return ask<std::uint64_t>(*link_, "compact", wire::pack(options.table), options.job.progress);
  }

  FeedPosition backup(const std::filesystem::path& destination) override {
    // The server has a working directory of its own.
    const std::string given = destination.string();
    const std::string whole = given.empty() ? given : absolute(destination).string();
    try {
      return ask<FeedPosition>(*link_, "backup", wire::pack(whole));
    } catch (const Exception& failure) {
      // Only a refusal names the path as it was given.
      if (failure.error().code == ErrorCode::io) throw;
      Error error = failure.error();
      const std::size_t start = error.message.find(whole);
      if (start != std::string::npos) error.message.replace(start, whole.size(), given);
      throw Exception(std::move(error));
    }
  }

  /// The server goes on with its work, which may be others', so only the outcome of our own builds
  /// is worth a wait.
  void wait_for_background_work(const JobOptions& job) override {
    if (builds_.empty()) return;
    const std::stop_callback cancel(job.stop, [this] { link_->cancel(); });
    ask(*link_, "wait_for_background_work", {}, job.progress);
  }

  FeedPosition feed_position() override { return ask<FeedPosition>(*link_, "feed_position"); }

  void trim_feed(const FeedPosition& position) override {
    ask(*link_, "trim_feed", wire::pack(position));
  }

  void changes(const std::optional<FeedPosition>& after, bool follow,
               const std::function<void(const ChangeBatch&)>& visit) override {
    link_->send("changes", wire::pack(after, follow));
    while (const std::optional<ChangeBatch> batch = link_->next<ChangeBatch>()) visit(*batch);
  }

  void start_session(const SessionOptions& options) override {
    progress_ = options.progress;
    ask(*link_, "start_session", wire::pack(options.tenant, options.time_limit));
  }

  std::unique_ptr<Answer> execute(const std::string& sql) override {
    cancelled_ = false;
    const bool may_build = mentions(sql, "async");
    const IndexNames before = may_build ? unbuilt_indexes() : IndexNames();
    link_->send("execute", wire::pack(sql), progress_);
    auto answer = std::make_unique<ServedAnswer>(*link_, cancelled_);
    if (may_build && answer->columns().empty() && answer->changed() == 0) note_builds(sql, before);
    return answer;
  }

  bool in_transaction() override { return ask<bool>(*link_, "in_transaction"); }

  void cancel() override {
    cancelled_ = true;
    link_->cancel();
  }

  IndexNames unheard_builds() override { return builds_; }

  /// The trace is the server's.
  void finish_trace() override {}

 private:
  static bool mentions(std::string_view sql, std::string_view word) {
    return fold_case(sql).find(fold_case(word)) != std::string::npos;
  }

  /// Those that are being built, or whose build has failed.
  IndexNames unbuilt_indexes() {
    IndexNames names;
    for (const Schema& schema : schemas()) {
      for (const IndexInfo& index : schema.indexes) {
        if (index.state == IndexState::building || !index.failure.empty())
          names.emplace(schema.table.name, index.spec.name);
      }
    }
    return names;
  }

  /// A rebuild may have failed already, and then leaves its index as it was `before`.
  void note_builds(std::string_view sql, const IndexNames& before) {
    for (const auto& name : unbuilt_indexes()) {
      if (!before.contains(name) || (mentions(sql, "rebuild") && mentions(sql, name.second)))
        builds_.insert(name);
    }
  }

  std::unique_ptr<Link> link_;
  Link::Progress progress_;
  std::atomic<bool> cancelled_ = false;
  /// The ASYNC builds that the session has begun.
  IndexNames builds_;
};

}  // namespace

std::unique_ptr<Backend> served_backend(const std::string& store) {
  std::unique_ptr<Link> link = Link::open(store);
  return link ? std::make_unique<ServedBackend>(std::move(link)) : nullptr;
}

}  // namespace regiondb::cli
