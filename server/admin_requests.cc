#include "server/admin_requests.h"

#include <map>
#include <tuple>

namespace regiondb::server {
namespace {

template <typename Outcome, typename... Parameters>
std::tuple<Parameters...> take_arguments(
    Outcome (AdminRequests::* /*request*/)(const Parameters&...),
    [[maybe_unused]] wire::Unpacker& arguments) {
  return std::tuple<Parameters...>{arguments.take<Parameters>()...};
}

template <typename T>
T& started(std::optional<T>& state, const std::string& name) {
  if (!state) throw Exception({ErrorCode::refused, "no " + name + " has been started"});
  return *state;
}

}  // namespace

template <auto request>
void AdminRequests::call(wire::Unpacker& arguments) {
  const auto run = [&] {
    return std::apply(std::bind_front(request, this), take_arguments(request, arguments));
  };
  if constexpr (std::is_void_v<decltype(run())>) {
    run();
  } else {
    task_->send(run());
  }
}

void AdminRequests::answer(std::string_view name, std::string_view packed, AdminTask& task) {
  wire::Unpacker arguments(packed);
  using Self = AdminRequests;
  static const std::map<std::string_view, void (Self::*)(wire::Unpacker&)> requests = {
      {"hello", &Self::call<&Self::hello>},
      {"schemas", &Self::call<&Self::schemas>},
      {"table", &Self::call<&Self::table>},
      {"create_table", &Self::call<&Self::create_table>},
      {"drop_table", &Self::call<&Self::drop_table>},
      {"start_load", &Self::call<&Self::start_load>},
      {"find_rows", &Self::call<&Self::find_rows>},
      {"add_rows", &Self::call<&Self::add_rows>},
      {"finish_load", &Self::call<&Self::finish_load>},
      {"hold_snapshot", &Self::call<&Self::hold_snapshot>},
      {"release_snapshot", &Self::call<&Self::release_snapshot>},
      {"estimate", &Self::call<&Self::estimate>},
      {"scan", &Self::call<&Self::scan>},
      {"verify", &Self::call<&Self::verify>},
      {"compact", &Self::call<&Self::compact>},
      {"backup", &Self::call<&Self::backup>},
      {"wait_for_background_work", &Self::call<&Self::wait_for_background_work>},
      {"feed_position", &Self::call<&Self::feed_position>},
      {"trim_feed", &Self::call<&Self::trim_feed>},
      {"changes", &Self::call<&Self::changes>},
      {"start_session", &Self::call<&Self::start_session>},
      {"execute", &Self::call<&Self::execute>},
      {"in_transaction", &Self::call<&Self::in_transaction>},
  };
  const auto request = requests.find(name);
  if (request == requests.end())
    throw Exception({ErrorCode::unsupported, "the server knows no such REGIONDB request"});
  task_ = &task;
  (this->*request->second)(arguments);
}

void AdminRequests::hello(const std::string& release) {
  if (release == version()) return;
  throw Exception({ErrorCode::unsupported, "the store is served by regiondb " + version() +
                                               "; use the program of that release"});
}

std::vector<Schema> AdminRequests::schemas() {
  std::vector<Schema> all;
  for (const Table& table : store_.tables()) {
    if (const auto schema = table.schema(); schema.ok()) all.push_back(*schema.value());
  }
  return all;
}

Result<TableSpec> AdminRequests::table(const std::string& name) {
  const Result<Table> found = store_.table(name);
  if (!found.ok()) return found.error();
  return found.value().schema(snapshot_).value()->table;
}

TableSpec AdminRequests::create_table(const TableSpec& spec) {
  return store_.create_table(spec).value().schema().value()->table;
}

void AdminRequests::drop_table(const std::string& name) {
  loader_.reset();
  store_.drop_table(name).value();
}

void AdminRequests::start_load(const std::string& table, const std::vector<std::string>& columns) {
  loader_ = store_.table(table).value().loader(columns).value();
}

std::vector<Result<bool>> AdminRequests::find_rows(const std::string& table,
                                                   const std::vector<Key>& keys) {
  const Table handle = store_.table(table).value();
  std::vector<Result<bool>> found;
  found.reserve(keys.size());
  for (const Key& key : keys) {
    const Result<std::optional<Row>> row = handle.get(key);
    found.push_back(row.ok() ? Result<bool>(row.value().has_value()) : row.error());
  }
  return found;
}

std::vector<Result<void>> AdminRequests::add_rows(const std::vector<std::vector<Value>>& rows) {
  Loader& loader = started(loader_, "load");
  std::vector<Result<void>> added;
  added.reserve(rows.size());
  for (const std::vector<Value>& row : rows) added.push_back(loader.add(row));
  return added;
}

LoadReport AdminRequests::finish_load() {
  std::optional<Loader> loader = std::exchange(loader_, {});
  return started(loader, "load").finish(task_->job()).value();
}

void AdminRequests::hold_snapshot() { snapshot_ = store_.snapshot(); }

void AdminRequests::release_snapshot() { snapshot_.reset(); }

Scan AdminRequests::scan_of(const Key& prefix) const {
  Scan scan{.read = {.snapshot = snapshot_}};
  if (!prefix.empty()) scan.ranges = {Range::equal(prefix)};
  return scan;
}

std::uint64_t AdminRequests::estimate(const std::string& table, const Key& prefix) {
  return store_.table(table).value().estimate(scan_of(prefix)).value().rows;
}

/// Sends the columns, and then each row's values.
void AdminRequests::scan(const std::string& table, const Key& prefix) {
  const Table handle = store_.table(table).value();
  task_->send(handle.schema(snapshot_).value()->table.columns);
  for (const Row& row : handle.scan(scan_of(prefix)).value()) task_->send(row.values());
}

VerifyReport AdminRequests::verify(const bool& repair) {
  return store_.verify({repair, task_->job()}).value();
}

std::uint64_t AdminRequests::compact(const std::string& table) {
  // The background may be sweeping too.
  const std::uint64_t before = store_.statistics().rows_swept;
  store_.compact({table, task_->job()}).value();
  return store_.statistics().rows_swept - before;
}

FeedPosition AdminRequests::backup(const std::string& destination) {
  return store_.backup(destination).value();
}

void AdminRequests::wait_for_background_work() {
  store_.wait_for_background_work(task_->job()).value();
}

FeedPosition AdminRequests::feed_position() { return store_.feed_position(snapshot_).value(); }

void AdminRequests::trim_feed(const FeedPosition& position) { store_.trim_feed(position).value(); }

void AdminRequests::changes(const std::optional<FeedPosition>& after, const bool& follow) {
  const std::stop_token stop = task_->job().stop;
  FeedCursor feed = store_.changes(after).value();
  // Or writers could keep a slow reader from ever ending.
  const std::uint64_t last = store_.feed_position().value().sequence;
  while (follow || feed.position().sequence < last) {
    const ChangeBatch* const batch = feed.next(std::chrono::hours(1), stop).value();
    if (stop.stop_requested()) throw Exception({ErrorCode::cancelled, "the server is stopping"});
    if (batch != nullptr) task_->send(*batch);
  }
}

void AdminRequests::start_session(const std::optional<std::string>& tenant,
                                  const std::chrono::milliseconds& time_limit) {
  const auto progress = [this](double done) { task_->set_progress(done); };
  session_.emplace(
      store_, SessionOptions{.tenant = tenant, .progress = progress, .time_limit = time_limit});
}

/// Sends the columns, the count of changed rows, the notices, and then each row's values.
void AdminRequests::execute(const std::string& sql) {
  Session& session = started(session_, "session");
  const std::stop_token stop = task_->job().stop;
  const std::stop_callback cancel(stop, [&] { session.cancel(); });
  if (stop.stop_requested()) throw Exception({ErrorCode::cancelled, "the statement was cancelled"});
  Reply reply = session.execute(sql).value();
  task_->send(reply.columns());
  task_->send(reply.changed());
  task_->send(reply.notices());
  for (const Row& row : reply) task_->send(row.values());
}

bool AdminRequests::in_transaction() { return started(session_, "session").in_transaction(); }

}  // namespace regiondb::server
