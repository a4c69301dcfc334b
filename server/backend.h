#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "regiondb/session.h"
#include "server/admin.h"
#include "server/intent.h"
#include "server/settings.h"

namespace regiondb::server {

/// Of a connection's prepared statements, and of its portals.
inline constexpr std::size_t max_named_objects = 10'000;

/// A statement that a client has had parsed.
struct Parsed {
  std::string text;
  Intent intent;
  /// Only for SQL.
  std::optional<Statement> statement{};
  /// One for each parameter.
  std::vector<std::uint32_t> oids{};
  /// What the client last heard of its columns, and may go by without asking again.
  std::optional<std::vector<Column>> told_columns{};
};

void check_parameter_count(const Parsed& parsed, std::size_t count);

/// What a statement gives once it has been started.
struct Answer {
  std::vector<Column> columns{};
  /// A row, valid until the next call, or none at the end.
  std::function<std::optional<std::span<const Value>>()> next{};
  std::uint64_t changed = 0;
  std::vector<std::string> notices{};
};

/// Runs one connection's statements: SQL in its Session, and the rest by itself. It knows no
/// messages.
class Backend {
 public:
  Backend(const Store& store, Settings settings, std::uint32_t id, bool is_local);

  /// An OID may be 0 or missing, for a type that is left open.
  Parsed parse(std::string_view text, std::vector<std::uint32_t> oids = {});
  /// Settles the types that were left open, and gives the columns. It runs nothing.
  std::vector<Column> describe(Parsed& parsed);
  /// The same for a statement that is not a query, with less work.
  static std::vector<Column> columns_of_change(const Parsed& parsed);
  Answer start(Parsed& parsed, const std::vector<Value>& parameters, const std::stop_token& stop);

  /// The values of the list in an EXECUTE of that statement.
  std::vector<Value> arguments_for(Parsed& parsed, std::string_view list);

  /// The statement with no name is replaced, and any other name must be new.
  void prepare(const std::string& name, std::string_view text, std::vector<std::uint32_t> oids);
  void close(const std::string& name) { statements_.erase(name); }
  [[nodiscard]] std::shared_ptr<Parsed> statement_named(std::string_view name) const;

  Settings settings;
  Session session;

  /// Its own, or the regiondb program's.
  [[nodiscard]] bool holds_transaction() const {
    return session.in_transaction() || (admin_ && admin_->in_transaction());
  }

 private:
  [[nodiscard]] Answer look_up(const Intent& intent) const;
  std::uint32_t oid_of_type(std::string_view name);
  void apply(const Intent& intent);

  std::map<std::string, std::shared_ptr<Parsed>, std::less<>> statements_;
  std::uint32_t id_;
  /// Empty over TCP.
  std::optional<Admin> admin_;
};

}  // namespace regiondb::server
