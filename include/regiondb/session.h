#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/result.h"
#include "regiondb/row.h"
#include "regiondb/store.h"

namespace regiondb {

namespace query {
class Execution;
class Prepared;
struct SessionState;
}  // namespace query

/// One scan or lookup that a statement has made. The names last for the call.
struct TableRead {
  std::string_view table{};
  /// Empty for the primary key.
  std::string_view index{};
  /// It had no bound, and went on to the end.
  bool is_whole = false;
  ScanCounters counters{};
};

struct SessionOptions {
  /// Hides the tenant column of multi-tenant tables, and all other tenants' rows. Statements that
  /// change the schema or show whole-table figures are refused.
  std::optional<std::string> tenant{};
  /// Hears how far a build, split or merge has come, from 0 to 1, on the calling thread.
  std::function<void(double)> progress{};
  /// All statements read this, and none may write.
  std::optional<Snapshot> snapshot{};
  /// All statements run in this, which must outlive them. Its owner ends it, and not COMMIT.
  Transaction* transaction = nullptr;
  /// Hears of each read as it ends, on the calling thread. It must not throw or use the session.
  std::function<void(const TableRead&)> on_read{};
  /// A query or write that takes longer, until its last row is read, fails with `cancelled`.
  /// 0 for no limit.
  std::chrono::milliseconds time_limit{};
};

/// The outcome of a statement. A query's rows are computed as they are read, from one snapshot;
/// any other statement is already done. It belongs to its Session's thread.
class Reply {
 public:
  explicit Reply(std::unique_ptr<query::Execution> execution);
  Reply(Reply&& other) noexcept;
  Reply& operator=(Reply&& other) noexcept;
  ~Reply();

  /// Empty unless the statement returns rows.
  [[nodiscard]] std::span<const Column> columns() const;
  /// The next row, valid until the next call, or null at the end. An error is final.
  Result<const Row*> next();
  RowIterator<Reply> begin() { return RowIterator<Reply>(*this); }
  static std::default_sentinel_t end() { return {}; }

  /// The rows that it inserted, updated or deleted.
  [[nodiscard]] std::uint64_t changed() const;
  [[nodiscard]] std::span<const std::string> notices() const;

 private:
  std::unique_ptr<query::Execution> execution_;
};

/// A parsed statement that keeps its plan, and plans again when the schema changes.
/// It belongs to its Session's thread.
class Statement {
 public:
  /// SHOW and EXPLAIN are queries, except that EXPLAIN ANALYZE is of its statement's kind. BEGIN,
  /// COMMIT, ROLLBACK and USE are `control`.
  enum class Kind : std::uint8_t { query, write, definition, control };

  struct Description {
    std::vector<Type> parameters{};
    /// Empty unless it returns rows.
    std::vector<Column> columns{};
  };

  explicit Statement(std::shared_ptr<query::Prepared> prepared);

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] std::size_t parameter_count() const;
  /// What it takes and gives, without running it. A parameter that has no type in `known`, or
  /// `Kind::null`, gets the one that its place calls for, or else VARCHAR.
  [[nodiscard]] Result<Description> describe(std::vector<Type> known = {}) const;

  /// Takes one value for each `?`, in order, or for each of `$1` to the highest `$n`.
  Result<Reply> execute(const std::vector<Value>& parameters = {});
  /// Runs a write once for each set of values, until one fails, and counts the rows changed.
  /// Neighbouring sets of an INSERT or UPSERT may share a batch, and so fail together.
  Result<std::uint64_t> execute_many(std::span<const std::vector<Value>> parameter_sets);

 private:
  std::shared_ptr<query::Prepared> prepared_;
};

/// Runs SQL on a store. One thread at a time may use it, except for `cancel`; give each thread its
/// own. Each statement is atomic and serializable, and so is all from BEGIN to COMMIT. Destroying
/// it and its statements and replies rolls back what has not been committed.
class Session {
 public:
  explicit Session(Store store, SessionOptions options = {});
  Session(Session&&) noexcept = default;
  Session& operator=(Session&&) noexcept = default;
  ~Session() = default;

  /// `sql` is one statement, with or without its semicolon.
  Result<Statement> prepare(std::string_view sql);
  Result<Reply> execute(std::string_view sql, const std::vector<Value>& parameters = {});

  /// BEGIN has been run, and neither COMMIT nor ROLLBACK since.
  [[nodiscard]] bool in_transaction() const;

  /// Makes the statement under way, and replies still being read, fail with `cancelled`. Later
  /// statements run as usual. Any thread may call it, but not a signal handler.
  void cancel();

 private:
  std::shared_ptr<query::SessionState> state_;
};

/// Cuts SQL text into statements as it arrives, in time linear in its length.
/// One thread at a time may use it.
class Script {
 public:
  struct Piece {
    std::string sql{};
    /// Where it starts in all the text appended, counted as in Error.
    std::uint32_t line = 1;
    std::uint32_t column = 1;
  };

  Script();
  Script(Script&& other) noexcept;
  Script& operator=(Script&& other) noexcept;
  ~Script();

  void append(std::string_view text);
  /// No more text will come, so a last statement needs no semicolon.
  void finish();
  /// The next whole statement, if one has arrived. Empty statements are passed over. One that
  /// outgrows `limits::statement_bytes` is an error, once, and is then passed over too.
  Result<std::optional<Piece>> next();
  /// Part of a statement is waiting for the rest.
  [[nodiscard]] bool incomplete() const;

  /// SQL's keywords and function names in upper case, for completion.
  static std::span<const std::string_view> keywords();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace regiondb
