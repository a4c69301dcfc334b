#pragma once

#include <optional>
#include <string_view>

#include "regiondb/session.h"
#include "server/admin_task.h"

namespace regiondb::server {

/// What the regiondb program may ask, and what its requests leave for later ones. The other end is
/// cli/backend/served.cc.
class AdminRequests {
 public:
  explicit AdminRequests(Store store) : store_(std::move(store)) {}

  /// One at a time.
  void answer(std::string_view name, std::string_view packed, AdminTask& task);
  [[nodiscard]] bool has_transaction() const { return session_ && session_->in_transaction(); }

 private:
  // Each takes a request's arguments, and what it returns is sent.
  void hello(const std::string& release);
  std::vector<Schema> schemas();
  Result<TableSpec> table(const std::string& name);
  TableSpec create_table(const TableSpec& spec);
  void drop_table(const std::string& name);

  void start_load(const std::string& table, const std::vector<std::string>& columns);
  std::vector<Result<bool>> find_rows(const std::string& table, const std::vector<Key>& keys);
  std::vector<Result<void>> add_rows(const std::vector<std::vector<Value>>& rows);
  LoadReport finish_load();

  void hold_snapshot();
  void release_snapshot();
  std::uint64_t estimate(const std::string& table, const Key& prefix);
  void scan(const std::string& table, const Key& prefix);

  VerifyReport verify(const bool& repair);
  std::uint64_t compact(const std::string& table);
  FeedPosition backup(const std::string& destination);
  void wait_for_background_work();

  FeedPosition feed_position();
  void trim_feed(const FeedPosition& position);
  void changes(const std::optional<FeedPosition>& after, const bool& follow);

  void start_session(const std::optional<std::string>& tenant,
                     const std::chrono::milliseconds& time_limit);
  void execute(const std::string& sql);
  bool in_transaction();

  template <auto request>
  void call(wire::Unpacker& arguments);
  [[nodiscard]] Scan scan_of(const Key& prefix) const;

  Store store_;
  /// That of the request under way.
  AdminTask* task_ = nullptr;
  std::optional<Snapshot> snapshot_;
  std::optional<Loader> loader_;
  /// The connection's own session also speaks PostgreSQL's SET and `$1`. This one is as on a closed
  /// store.
  std::optional<Session> session_;
};

}  // namespace regiondb::server
