#include "server/responses.h"

#include <algorithm>

#include "server/values.h"

namespace regiondb::server {
namespace {

Response report(char type, std::string_view severity, std::string_view sqlstate,
                std::string_view message) {
  Response response{type};
  response.bytes("S").text(severity).bytes("V").text(severity);
  return response.bytes("C").text(sqlstate).bytes("M").text(message);
}

/// In characters, from 1.
std::size_t position_in(std::string_view sql, const Error& error) {
  std::size_t start = 0;
  for (std::uint32_t line = 1; line < error.line; ++line) start = sql.find('\n', start) + 1;
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return std::ranges::count_if(sql.substr(0, start), starts_character) + error.column;
}

}  // namespace

Response error_response(const Fault& fault, std::string_view sql) {
  const Error& error = fault.error();
  Response response =
      report('E', fault.ends_connection ? "FATAL" : "ERROR", fault.sqlstate, error.message);
  if (error.line > 0) response.bytes("P").text(std::to_string(position_in(sql, error)));
  response.bytes("R").text(
      fmt::format("{} {} {}", to_string(error.code), error.line, error.column));
  return response.text("");
}

Response notice_response(std::string_view notice) {
  return report('N', "NOTICE", "00000", notice).text("");
}

Response row_description(std::span<const Column> columns, const Formats& formats) {
  if (columns.empty()) return {'n'};
  Response response{'T'};
  response.int16(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const WireType type = wire_type(columns[i].type);
    response.text(columns[i].name).int32(0).int16(0).int32(type.oid).int16(type.bytes);
    response.int32(type.modifier).int16(static_cast<int>(formats[i]));
  }
  return response;
}

Response data_row(std::span<const Value> values, std::span<const Column> columns,
                  const Formats& formats) {
  // PostgreSQL's own limit, and so what clients can take.
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  Response response{'D'};
  response.int16(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (values[i].is_null()) {
      response.int32(-1);
      continue;
    }
    const std::string bytes = encode_value(values[i], columns[i].type, formats[i]);
    if (response.body.size() + bytes.size() > most_bytes)
      refuse(ErrorCode::limit_exceeded, "a row of the result has more than {} bytes", most_bytes);
    response.int32(bytes.size()).bytes(bytes);
  }
  return response;
}

}  // namespace regiondb::server
