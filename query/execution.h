#pragma once

#include <memory>
#include <optional>

#include "query/statements/statements.h"

namespace regiondb::query {

/// One run of a statement, and what its rows need for as long as they are read.
class Execution {
 public:
  explicit Execution(std::shared_ptr<SessionState> session) : context(std::move(session)) {}

  Result<const Row*> next();

  Context context;
  std::shared_ptr<Plan> plan;
  Outcome outcome;

 private:
  std::optional<Error> error_;
};

}  // namespace regiondb::query
