#include "server/conversation.h"

#include <algorithm>

#include "server/responses.h"
#include "server/values.h"

namespace regiondb::server {
namespace {

/// Each may hold a sort's memory.
constexpr std::size_t max_portals = 100;

void check_formats(const Formats& formats, std::size_t count, std::string_view what) {
  if (!formats.suit(count))
    refuse(cause::wrong_count, "formats: {}, but {}: {}", formats.given.size(), what, count);
}

/// Whether it must start before its columns can be told, and may, as it changes nothing.
bool starts_when_described(const Parsed& parsed) {
  if (parsed.statement) return parsed.statement->kind() == Statement::Kind::query;
  const Intent::Kind kind = parsed.intent.kind;
  return kind == Intent::Kind::admin || kind == Intent::Kind::show ||
         kind == Intent::Kind::function;
}

bool is_same_kind(const Column& a, const Column& b) { return a.type.kind == b.type.kind; }

/// A NULL parameter has no type, so a column's may differ from one run to the next.
Key converted_row(std::span<const Value> row, std::span<const Column> from,
                  std::span<const Column> to) {
  Key values(row.begin(), row.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].is_null() || is_same_kind(from[i], to[i])) continue;
    values[i] = decode_value(encode_value(values[i], from[i].type, Format::text),
                             wire_type(to[i].type).oid, Format::text);
  }
  return values;
}

std::string command_tag(const Intent& intent, const Answer& answer, std::uint64_t rows) {
  const std::string& tag = intent.tag;
  if (tag == "INSERT") return fmt::format("INSERT 0 {}", answer.changed);
  if (tag == "UPDATE" || tag == "DELETE") return fmt::format("{} {}", tag, answer.changed);
  return tag == "SELECT" ? fmt::format("SELECT {}", rows) : tag;
}

}  // namespace

void Conversation::run(std::size_t max_message_bytes, const std::stop_token& closing) {
  become_ready();
  for (bool skips_to_sync = false; !closing.stop_requested();) {
    if (portals_.empty() && !backend_.holds_transaction()) channel_.await();
    const char type = channel_.read_type();
    const Request request = parse_request(type, channel_.read_body(max_message_bytes));
    if (std::holds_alternative<request::Terminate>(request)) return;
    if (std::holds_alternative<request::Sync>(request)) skips_to_sync = false;
    if (skips_to_sync) continue;
    if (!stop_) stop_ = canceller_.begin(backend_.session);
    try {
      std::visit([this](const auto& each) { handle(each); }, request);
    } catch (const std::exception& exception) {
      if (closing.stop_requested()) return;
      channel_.send(error_response(Fault::of(exception), sql_));
      skips_to_sync = !std::holds_alternative<request::Query>(request);
      skips_to_sync ? channel_.flush() : become_ready();
    }
    sql_ = {};
    current_.reset();
  }
}

void Conversation::become_ready() {
  canceller_.finish();
  stop_.reset();
  const bool in_transaction = backend_.session.in_transaction();
  if (!in_transaction) portals_.clear();
  for (const Setting& setting : backend_.settings.take_news()) {
    channel_.send(Response{'S'}.text(setting.name).text(setting.value));
  }
  // A failed statement undoes only itself, so no transaction is ever in the failed state.
  channel_.send({'Z', in_transaction ? "T" : "I"});
  channel_.flush();
}

void Conversation::handle(const request::Query& query) {
  sql_ = query.sql;
  backend_.close("");
  portals_.erase("");
  if (is_admin_request(query.sql)) {
    run_simply(query.sql);
    return become_ready();
  }
  Script script;
  script.append(query.sql);
  script.finish();
  bool is_empty = true;
  for (; const auto piece = script.next().value(); is_empty = false) run_piece(*piece);
  if (is_empty) channel_.send({'I'});
  become_ready();
}

void Conversation::run_piece(const Script::Piece& piece) {
  try {
    run_simply(piece.sql);
  } catch (const Exception& exception) {
    Error error = exception.error();
    if (error.line == 0) throw;
    if (error.line == 1) error.column += piece.column - 1;
    error.line += piece.line - 1;
    throw Exception(error);
  }
}

void Conversation::run_simply(std::string_view sql) {
  const auto parsed = std::make_shared<Parsed>(backend_.parse(sql));
  if (parsed->intent.kind != Intent::Kind::execute) return run_whole({parsed});
  check_cancelled();
  const auto target = backend_.statement_named(parsed->intent.name);
  without_place(
      [&] { run_whole({target, backend_.arguments_for(*target, parsed->intent.value)}); });
}

void Conversation::run_whole(Portal portal) {
  const std::vector<Column>& columns = started(portal).columns;
  if (!columns.empty()) channel_.send(row_description(columns, {}));
  send_rows(portal, 0);
}

void Conversation::handle(const request::Parse& parse) {
  sql_ = parse.sql;
  backend_.prepare(std::string(parse.statement), parse.sql, parse.types);
  channel_.send({'1'});
}

void Conversation::handle(const request::Bind& bind) {
  current_ = backend_.statement_named(bind.statement);
  sql_ = current_->text;
  const std::string name(bind.portal);
  if (name.empty()) portals_.erase(name);
  if (portals_.contains(name)) refuse(cause::portal_exists, "portal \"{}\" already exists", name);
  if (portals_.size() >= max_portals)
    refuse(ErrorCode::limit_exceeded, "the connection has {} portals already", max_portals);
  portals_.emplace(name, Portal{.parsed = current_,
                                .parameters = decode_parameters(bind, *current_),
                                .formats = bind.result_formats,
                                .told_columns = current_->told_columns});
  channel_.send({'2'});
}

std::vector<Value> Conversation::decode_parameters(const request::Bind& bind, Parsed& parsed) {
  const std::size_t count = bind.parameters.size();
  if (parsed.intent.kind == Intent::Kind::admin) {
    parsed.oids.resize(std::max(count, parsed.oids.size()));
  } else {
    check_parameter_count(parsed, count);
  }
  check_formats(bind.parameter_formats, count, "parameters");
  std::vector<Value> values(count);
  bool is_described = false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!bind.parameters[i]) continue;
    if (type_of_oid(parsed.oids[i]) == Type() && !std::exchange(is_described, true))
      backend_.describe(parsed);
    try {
      values[i] = decode_value(*bind.parameters[i], parsed.oids[i], bind.parameter_formats[i]);
    } catch (const Exception& exception) {
      const Fault fault = Fault::of(exception);
      refuse({fault.sqlstate, fault.error().code}, "parameter ${}: {}", i + 1, fault.what());
    }
  }
  return values;
}

void Conversation::handle(const request::Describe& describe) {
  if (describe.is_portal) {
    Portal& portal = portal_named(describe.name);
    portal.told_columns = starts_when_described(*current_) ? started(portal).columns
                                                           : Backend::columns_of_change(*current_);
    if (!portal.told_columns->empty())
      check_formats(portal.formats, portal.told_columns->size(), "columns");
    if (current_->statement) current_->told_columns = portal.told_columns;
    return channel_.send(row_description(*portal.told_columns, portal.formats));
  }
  current_ = backend_.statement_named(describe.name);
  sql_ = current_->text;
  const std::vector<Column> columns = backend_.describe(*current_);
  if (current_->statement) current_->told_columns = columns;
  Response parameters{'t'};
  parameters.int16(current_->oids.size());
  for (const std::uint32_t oid : current_->oids) parameters.int32(oid);
  channel_.send(parameters);
  channel_.send(row_description(columns, {}));
}

/// The client may now wait, and a cancel request meanwhile is for nothing.
void Conversation::handle(request::Flush /*flush*/) {
  canceller_.finish();
  stop_.reset();
  channel_.flush();
}

void Conversation::handle(const request::Close& close) {
  const std::string name(close.name);
  if (close.is_portal) {
    portals_.erase(name);
  } else {
    backend_.close(name);
  }
  channel_.send({'3'});
}

void Conversation::handle(const request::Execute& execute) {
  send_rows(portal_named(execute.portal), execute.most_rows);
}

Conversation::Portal& Conversation::portal_named(std::string_view name) {
  const auto found = portals_.find(name);
  if (found == portals_.end()) refuse(cause::no_portal, "portal \"{}\" does not exist", name);
  current_ = found->second.parsed;
  sql_ = current_->text;
  return found->second;
}

void Conversation::check_cancelled() const {
  if (stop_->stop_requested()) refuse(ErrorCode::cancelled, "the statement was cancelled");
}

Answer& Conversation::started(Portal& portal) {
  if (portal.has_failed) refuse(ErrorCode::refused, "the portal has ended, and cannot go on");
  if (portal.answer) return *portal.answer;
  // One of the program's requests sees the token itself, and then drops its earlier parts.
  if (portal.parsed->intent.kind != Intent::Kind::admin) check_cancelled();
  portal.has_failed = true;
  const bool was_in_transaction = backend_.session.in_transaction();
  portal.answer = backend_.start(*portal.parsed, portal.parameters, *stop_);
  if (was_in_transaction && !backend_.session.in_transaction()) {
    std::erase_if(portals_, [&](const auto& other) {
      return &other.second != &portal && other.second.answer;
    });
  }
  portal.has_failed = false;
  for (const std::string& notice : portal.answer->notices) channel_.send(notice_response(notice));
  return *portal.answer;
}

void Conversation::send_rows(Portal& portal, std::int32_t most_rows) {
  const Intent& intent = portal.parsed->intent;
  if (intent.kind == Intent::Kind::empty) return channel_.send({'I'});
  Answer& answer = started(portal);
  const std::vector<Column>& told = portal.told_columns ? *portal.told_columns : answer.columns;
  // Drivers know this wording.
  if (!std::ranges::equal(told, answer.columns, {}, &Column::name, &Column::name))
    refuse(ErrorCode::unsupported, "cached plan must not change result type");
  // A write has been made by now, and must not seem to fail.
  if (!told.empty()) check_formats(portal.formats, told.size(), "columns");
  const bool is_as_told = std::ranges::equal(told, answer.columns, is_same_kind);
  std::uint64_t count = 0;
  // Until the rows end well, as to go on after an error would leave one out.
  portal.has_failed = true;
  for (; answer.next && (most_rows <= 0 || std::cmp_less(count, most_rows)); ++count) {
    // Its next row may be long in coming.
    if (intent.kind == Intent::Kind::admin) channel_.flush();
    const auto row = answer.next();
    if (!row) {
      answer.next = nullptr;
      break;
    }
    if (told.empty()) continue;
    channel_.send(is_as_told
                      ? data_row(*row, told, portal.formats)
                      : data_row(converted_row(*row, answer.columns, told), told, portal.formats));
  }
  // To repeat this tag would acknowledge a later transaction.
  portal.has_failed = intent.tag == "COMMIT";
  if (answer.next) return channel_.send({'s'});
  channel_.send(Response{'C'}.text(command_tag(intent, answer, count)));
}

}  // namespace regiondb::server
