#include "server/fault.h"

#include <array>

namespace regiondb::server {
namespace {

struct SqlState {
  ErrorCode code;
  /// PostgreSQL tells more cases apart than ErrorCode does.
  std::string_view message_start;
  std::string_view state;
};

/// The first that fits holds.
constexpr auto sql_states = std::to_array<SqlState>({
    {ErrorCode::invalid_argument, "", "22023"},
    {ErrorCode::syntax, "", "42601"},
    {ErrorCode::type_mismatch, "", "42804"},
    {ErrorCode::out_of_range, "division by zero", "22012"},
    {ErrorCode::out_of_range, "", "22003"},
    {ErrorCode::not_found, "no table ", "42P01"},
    {ErrorCode::not_found, "no view ", "42P01"},
    {ErrorCode::not_found, "no column ", "42703"},
    {ErrorCode::not_found, "no function ", "42883"},
    {ErrorCode::not_found, "no schema ", "3F000"},
    {ErrorCode::not_found, "", "42704"},
    {ErrorCode::already_exists, "a table ", "42P07"},
    {ErrorCode::already_exists, "", "42710"},
    {ErrorCode::constraint, "table ", "23505"},
    {ErrorCode::constraint, "duplicate ", "23505"},
    {ErrorCode::constraint, "column ", "23502"},
    {ErrorCode::constraint, "key column ", "23502"},
    {ErrorCode::constraint, "CHECK ", "23514"},
    {ErrorCode::constraint, "constraint ", "23514"},
    {ErrorCode::constraint, "", "23000"},
    {ErrorCode::precondition_failed, "", "55000"},
    {ErrorCode::limit_exceeded, "", "54000"},
    {ErrorCode::unsupported, "", "0A000"},
    {ErrorCode::refused, "the transaction is read-only", "25006"},
    {ErrorCode::refused, "a transaction is open", "25001"},
    {ErrorCode::refused, "a tenant cannot", "42501"},
    {ErrorCode::refused, "", "55000"},
    {ErrorCode::cancelled, "", "57014"},
    {ErrorCode::in_use, "", "55006"},
    {ErrorCode::io, "", "58030"},
    {ErrorCode::corruption, "", "XX001"},
    {ErrorCode::conflict, "", "40001"},
    {ErrorCode::unknown_outcome, "", "08007"},
});

std::string_view sqlstate_of(const Error& error) {
  for (const auto& [code, start, state] : sql_states) {
    if (code == error.code && error.message.starts_with(start)) return state;
  }
  return "XX000";
}

}  // namespace

Fault::Fault(const Error& error) : Exception(error), sqlstate(sqlstate_of(error)) {}

Fault Fault::of(const std::exception& exception) {
  if (const auto* fault = dynamic_cast<const Fault*>(&exception)) return *fault;
  if (const auto* ours = dynamic_cast<const Exception*>(&exception)) return Fault(ours->error());
  return {{"XX000", ErrorCode::io}, exception.what()};
}

void without_place(const std::function<void()>& work) {
  try {
    work();
  } catch (const Exception& exception) {
    const Fault fault = Fault::of(exception);
    throw Fault({fault.sqlstate, fault.error().code}, fault.error().message);
  }
}

}  // namespace regiondb::server
