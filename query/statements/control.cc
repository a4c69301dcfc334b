// BEGIN, COMMIT, ROLLBACK and USE, and what a change of schema does to a transaction.

#include <utility>

#include "query/schema/schemas.h"
#include "query/statements/statements.h"

namespace regiondb::query {
namespace {

void refuse_if_given_a_view(const SessionState& session, std::string_view what) {
  if (session.options.transaction != nullptr) {
    engine::fail(ErrorCode::refused, "a session that was given its transaction cannot {}", what);
  }
  if (session.options.snapshot) {
    engine::fail(ErrorCode::refused, "a session at a snapshot cannot {}", what);
  }
}

void begin_transaction(SessionState& session, const TransactionOptions& options) {
  session.begun = {session.store.begin(options).value(), options};
}

}  // namespace

Outcome run_control(const Control& control, SessionState& session) {
  if (control.kind == Control::Kind::use) {
    use_schema(control.schema, session);
    return {};
  }
  refuse_if_given_a_view(session, "begin or end a transaction");
  if (control.kind == Control::Kind::begin) {
    if (session.begun) {
      engine::fail(ErrorCode::refused,
                   "a transaction is open already; COMMIT or ROLLBACK it first");
    }
    begin_transaction(session, {.read_only = control.read_only});
    return {};
  }
  std::optional<Begun> ending = std::exchange(session.begun, std::nullopt);
  if (!ending) return {.notices = {"no transaction is open"}};
  if (control.kind == Control::Kind::commit) ending->transaction.commit().value();
  return {};
}

Outcome run_outside_transaction(SessionState& session, const std::function<Outcome()>& define) {
  refuse_if_given_a_view(session, "change tables, indexes or regions");
  if (!session.begun) return define();
  const TransactionOptions options = session.begun->options;
  if (options.read_only) engine::fail(ErrorCode::refused, "the transaction is read-only");
  if (session.begun->is_used) {
    engine::fail(ErrorCode::refused,
                 "tables, indexes and regions cannot be changed in a transaction that has read or "
                 "written; COMMIT or ROLLBACK it first");
  }
  session.begun.reset();
  Result<Outcome> outcome = engine::guarded(define);
  begin_transaction(session, options);
  outcome.value().notices.emplace_back(
      "the change is committed by itself, and the transaction starts afresh");
  return std::move(outcome).value();
}

}  // namespace regiondb::query
