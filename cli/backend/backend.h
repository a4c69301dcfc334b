#pragma once

// All that the commands ask of a store, wherever it is open. Calls mean what those of Store, Table
// and Session do, and a failure that is not a Result is thrown.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/session.h"

namespace regiondb::cli {

/// Each is a table's name and its index's.
using IndexNames = std::set<std::pair<std::string, std::string>>;

/// A statement's Reply.
class Answer {
 public:
  virtual ~Answer() = default;

  [[nodiscard]] virtual std::span<const Column> columns() const = 0;
  virtual Result<const Row*> next() = 0;
  RowIterator<Answer> begin() { return RowIterator<Answer>(*this); }
  static std::default_sentinel_t end() { return {}; }

  [[nodiscard]] virtual std::uint64_t changed() const = 0;
  [[nodiscard]] virtual std::span<const std::string> notices() const = 0;
};

/// A Loader that takes rows many at a time, and answers for each.
class Load {
 public:
  virtual ~Load() = default;

  /// Whether the table has these rows already.
  virtual std::vector<Result<bool>> find(const std::vector<Key>& keys) = 0;
  virtual std::vector<Result<void>> add(const std::vector<std::vector<Value>>& rows) = 0;
  virtual LoadReport finish(const JobOptions& job) = 0;
};

/// One thread at a time may use it, except for `cancel`. It has one session, and one Answer or Load
/// at a time, which must not outlive it.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Whether other processes can write to the store meanwhile.
  [[nodiscard]] virtual bool is_shared() const = 0;

  virtual std::vector<Schema> schemas() = 0;
  virtual Result<TableSpec> table(const std::string& name) = 0;
  virtual TableSpec create_table(const TableSpec& spec) = 0;
  virtual void drop_table(const std::string& name) = 0;
  virtual std::unique_ptr<Load> load(const std::string& table,
                                     const std::vector<std::string>& columns) = 0;

  /// From now on `table`, `feed_position`, `estimate` and `scan` all show this moment.
  virtual void hold_snapshot() = 0;
  virtual void release_snapshot() = 0;
  /// Both are of the rows whose key starts with `prefix`.
  virtual std::uint64_t estimate(const std::string& table, const Key& prefix) = 0;
  virtual void scan(const std::string& table, const Key& prefix,
                    const std::function<void(const Row&)>& visit) = 0;

  virtual VerifyReport verify(const VerifyOptions& options) = 0;
  /// Returns how many expired rows were swept.
  virtual std::uint64_t compact(const CompactOptions& options) = 0;
  virtual FeedPosition backup(const std::filesystem::path& destination) = 0;
  virtual void wait_for_background_work(const JobOptions& job) = 0;

  virtual FeedPosition feed_position() = 0;
  virtual void trim_feed(const FeedPosition& position) = 0;
  /// Shows `visit` the batches that the feed now has after a position. With `follow`, also those
  /// that come later, for as long as any can.
  virtual void changes(const std::optional<FeedPosition>& after, bool follow,
                       const std::function<void(const ChangeBatch&)>& visit) = 0;

  /// Takes the tenant, the time limit and `progress`. Call it before the rest.
  virtual void start_session(const SessionOptions& options) = 0;
  virtual std::unique_ptr<Answer> execute(const std::string& sql) = 0;
  virtual bool in_transaction() = 0;
  virtual void cancel() = 0;
  /// The session's ASYNC builds that the listener in StoreOptions does not hear of.
  virtual IndexNames unheard_builds() = 0;
  /// Reports a failed write to the trace. Nothing may follow.
  virtual void finish_trace() = 0;
};

}  // namespace regiondb::cli
