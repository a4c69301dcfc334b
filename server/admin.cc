#include "server/admin.h"

#include "server/admin_requests.h"

namespace regiondb::server {

struct Admin::State {
  AdminRequests requests;
  bool for_tenant = false;
  /// What has come of the next request's arguments.
  std::string arguments{};
  /// The rows of its answer own it.
  std::weak_ptr<AdminTask> latest{};

  void end_latest() const {
    if (const std::shared_ptr<AdminTask> task = latest.lock()) task->end();
  }

  void add_arguments(const std::vector<Value>& parameters) {
    if (parameters.size() != 1 || !parameters.front().is<Bytes>()) {
      throw Exception(
          {ErrorCode::invalid_argument, "REGIONDB requests are only for the regiondb program"});
    }
    const std::string& part = parameters.front().as<Bytes>().data;
    if (arguments.size() + part.size() > wire::max_argument_bytes) {
      arguments = std::string();
      throw Exception(
          {ErrorCode::limit_exceeded, "a REGIONDB request is longer than " +
                                          std::to_string(wire::max_argument_bytes >> 20) + " MB"});
    }
    arguments += part;
  }
};

Admin::Admin(Store store, const std::optional<std::string>& tenant)
    : state_(std::make_unique<State>(State{AdminRequests(std::move(store)), tenant.has_value()})) {}

Admin::~Admin() { state_->end_latest(); }

bool Admin::in_transaction() const { return state_->requests.has_transaction(); }

AdminRows Admin::run(std::string_view request, const std::vector<Value>& parameters,
                     const std::stop_token& stop) {
  // The program connects as the store's owner even with --tenant, which it applies itself.
  if (state_->for_tenant)
    throw Exception({ErrorCode::refused, "a tenant may not make REGIONDB requests"});
  state_->end_latest();
  state_->add_arguments(parameters);
  request.remove_prefix(wire::request_prefix.size());
  const std::vector<Column> columns = {{"items", Type::varbinary()}};
  if (request == "part") return {columns, [] { return std::nullopt; }};

  const auto task =
      std::make_shared<AdminTask>([&requests = state_->requests, name = std::string(request),
                                   arguments = std::exchange(state_->arguments, {})](
                                      AdminTask& self) { requests.answer(name, arguments, self); },
                                  stop);
  state_->latest = task;
  return {columns, [task]() -> std::optional<std::vector<Value>> {
            std::optional<std::string> items = task->next();
            if (!items) return std::nullopt;
            std::vector<Value> row;
            row.emplace_back(Bytes{std::move(*items)});
            return row;
          }};
}

}  // namespace regiondb::server
