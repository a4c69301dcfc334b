#include "server/admin.h"

namespace regiondb::server {

struct Admin::State {};

Admin::Admin(Store /*store*/, std::optional<std::string> /*tenant*/) {}
Admin::~Admin() = default;

AdminRows Admin::run(std::string_view /*request*/, const std::vector<Value>& /*parameters*/,
                     std::stop_token /*stop*/) {
  throw Exception({ErrorCode::unsupported, "this server takes no REGIONDB requests"});
}

}  // namespace regiondb::server
