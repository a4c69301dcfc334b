#include "server/backend.h"

#include "server/fault.h"
#include "server/values.h"

namespace regiondb::server {
namespace {

using NextRow = std::optional<std::span<const Value>>;

Answer answer_from(Reply given) {
  const auto reply = std::make_shared<Reply>(std::move(given));
  const auto next = [reply]() -> NextRow {
    const Row* const row = reply->next().value();
    return row != nullptr ? NextRow(row->values()) : std::nullopt;
  };
  return {{reply->columns().begin(), reply->columns().end()},
          next,
          reply->changed(),
          {reply->notices().begin(), reply->notices().end()}};
}

Answer answer_from(AdminRows rows) {
  if (!rows.next) return {std::move(rows.columns)};
  return {std::move(rows.columns),
          [next = std::move(rows.next), row = std::optional<Key>()]() mutable -> NextRow {
            row = next();
            return row;
          }};
}

Answer answer_from(std::string_view name, Type type, Value value) {
  return {{{std::string(name), type}},
          [value = std::move(value), is_given = false]() mutable -> NextRow {
            return std::exchange(is_given, true) ? std::nullopt : NextRow(std::span(&value, 1));
          }};
}

bool is_look_up(const Intent& intent) {
  return intent.kind == Intent::Kind::show || intent.kind == Intent::Kind::function;
}

}  // namespace

void check_parameter_count(const Parsed& parsed, std::size_t count) {
  if (count == parsed.oids.size()) return;
  refuse(cause::wrong_count, "parameters in the statement: {}, but values given: {}",
         parsed.oids.size(), count);
}

Backend::Backend(const Store& store, Settings settings, std::uint32_t id, bool is_local)
    : settings(std::move(settings)), session(store, this->settings.session), id_(id) {
  if (is_local) admin_.emplace(store, this->settings.session.tenant);
}

Parsed Backend::parse(std::string_view text, std::vector<std::uint32_t> oids) {
  Parsed parsed{.text = std::string(text), .intent = intent_of(text), .oids = std::move(oids)};
  const Intent::Kind kind = parsed.intent.kind;
  if (kind == Intent::Kind::admin && !admin_)
    refuse(cause::not_allowed,
           "REGIONDB requests are taken only on the store's socket, not by TCP");
  if (kind != Intent::Kind::sql && kind != Intent::Kind::respelled) return parsed;
  parsed.statement =
      session.prepare(kind == Intent::Kind::sql ? text : parsed.intent.value).value();
  const std::size_t count = parsed.statement->parameter_count();
  if (count > UINT16_MAX)
    refuse(ErrorCode::limit_exceeded, "a statement has more than {} parameters", UINT16_MAX);
  if (count > parsed.oids.size()) parsed.oids.resize(count);
  return parsed;
}

std::vector<Column> Backend::describe(Parsed& parsed) {
  if (is_look_up(parsed.intent)) return look_up(parsed.intent).columns;
  if (!parsed.statement) return {};
  std::vector<Type> known;
  known.reserve(parsed.oids.size());
  for (const std::uint32_t oid : parsed.oids) known.push_back(type_of_oid(oid));
  auto [types, columns] = parsed.statement->describe(known).value();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (known[i] == Type()) parsed.oids[i] = wire_type(types[i]).oid;
  }
  return columns;
}

std::vector<Column> Backend::columns_of_change(const Parsed& parsed) {
  if (!parsed.statement) return {};
  // Only EXPLAIN ANALYZE has any, whatever the parameters are.
  return parsed.statement->describe(std::vector(parsed.oids.size(), Type::varchar()))
      .value()
      .columns;
}

Answer Backend::start(Parsed& parsed, const std::vector<Value>& parameters,
                      const std::stop_token& stop) {
  if (parsed.statement) {
    const std::size_t count = parsed.statement->parameter_count();
    // A client may declare more parameters than it uses.
    if (parameters.size() > count)
      return start(parsed, Key(parameters.begin(), parameters.begin() + count), stop);
    return answer_from(parsed.statement->execute(parameters).value());
  }
  if (parsed.intent.kind == Intent::Kind::admin)
    return answer_from(admin_->run(parsed.text, parameters, stop));
  if (is_look_up(parsed.intent)) return look_up(parsed.intent);
  apply(parsed.intent);
  return {};
}

std::vector<Value> Backend::arguments_for(Parsed& parsed, std::string_view list) {
  std::vector<Value> values;
  if (!list.empty()) {
    for (const Row& row : session.execute(fmt::format("SELECT {}", list)).value()) {
      if (!values.empty()) refuse(ErrorCode::syntax, "EXECUTE takes a list of values");
      values.assign(row.values().begin(), row.values().end());
    }
  }
  check_parameter_count(parsed, values.size());
  describe(parsed);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].is<std::string>())
      values[i] = decode_value(values[i].as<std::string>(), parsed.oids[i], Format::text);
  }
  return values;
}

void Backend::prepare(const std::string& name, std::string_view text,
                      std::vector<std::uint32_t> oids) {
  if (name.empty()) {
    close(name);
  } else if (statements_.contains(name)) {
    refuse(cause::statement_exists, "prepared statement \"{}\" already exists", name);
  } else if (statements_.size() >= max_named_objects) {
    refuse(ErrorCode::limit_exceeded, "the connection has {} prepared statements already",
           max_named_objects);
  }
  statements_.emplace(name, std::make_shared<Parsed>(parse(text, std::move(oids))));
}

std::uint32_t Backend::oid_of_type(std::string_view name) {
  const Reply reply = session.execute(fmt::format("SELECT CAST(NULL AS {})", name)).value();
  return wire_type(reply.columns()[0].type).oid;
}

std::shared_ptr<Parsed> Backend::statement_named(std::string_view name) const {
  const auto found = statements_.find(name);
  if (found == statements_.end())
    refuse(cause::no_statement, "prepared statement \"{}\" does not exist", name);
  return found->second;
}

Answer Backend::look_up(const Intent& intent) const {
  const std::string& name = intent.name;
  if (intent.kind == Intent::Kind::show)
    return answer_from(settings.get(name).name, Type::varchar(), settings.get(name).value);
  if (name == "pg_backend_pid") return answer_from(name, Type::integer(), id_);
  if (name == "version")
    return answer_from(name, Type::varchar(), "PostgreSQL " + settings.get("server_version").value);
  return answer_from(name, Type::varchar(),
                     name == "current_user" ? settings.user : settings.database);
}

void Backend::apply(const Intent& intent) {
  if (intent.kind == Intent::Kind::set) {
    settings.set(intent.name, intent.value);
  } else if (intent.kind == Intent::Kind::reset) {
    settings.reset(intent.name);
  } else if (intent.kind == Intent::Kind::prepare) {
    std::vector<std::uint32_t> oids(intent.types.size());
    without_place([&] {
      for (std::size_t i = 0; i < oids.size(); ++i) oids[i] = oid_of_type(intent.types[i]);
      prepare(intent.name, intent.value, oids);
    });
  } else if (intent.kind == Intent::Kind::execute) {
    refuse(ErrorCode::unsupported, "EXECUTE is supported only in a simple query");
  } else if (intent.kind == Intent::Kind::deallocate && intent.name.empty()) {
    std::erase_if(statements_, [](const auto& entry) { return !entry.first.empty(); });
  } else if (intent.kind == Intent::Kind::deallocate) {
    std::ignore = statement_named(intent.name);
    statements_.erase(intent.name);
  } else if (intent.kind == Intent::Kind::discard) {
    if (session.in_transaction())
      refuse(ErrorCode::refused, "a transaction is open; COMMIT or ROLLBACK it first");
    session.execute("USE DEFAULT").value();
    settings.reset("all");
    statements_.clear();
  }
}

}  // namespace regiondb::server
