#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/store.h"

namespace regiondb::server {

/// `next` is empty at the end.
struct AdminRows {
  std::vector<Column> columns{};
  std::function<std::optional<std::vector<Value>>()> next{};
};

/// Answers one connection's `REGIONDB` statements, which come from the regiondb program: see
/// server/admin_wire.h.
class Admin {
 public:
  Admin(Store store, const std::optional<std::string>& tenant);
  ~Admin();
  /// `request` is the whole statement. It ends the one before, if that is still under way.
  AdminRows run(std::string_view request, const std::vector<Value>& parameters,
                const std::stop_token& stop);
  /// The program has left a transaction open. Ask only when no request's rows are left.
  [[nodiscard]] bool in_transaction() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace regiondb::server
