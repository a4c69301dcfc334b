#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "regiondb/session.h"

namespace regiondb::query {

/// Writes one session's statements to the store's trace, with their parameters spelled out. A
/// transaction's go in one piece when it ends, so that one session can repeat the work of many.
class Recorder {
 public:
  Recorder(const Store& store, const SessionOptions& session,
           std::function<void(std::string_view)> append)
      : store_(store), session_(session), append_(std::move(append)) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Call it once the statement has run.
  void record(std::string_view sql, std::span<const Value> parameters, bool failed,
              bool in_transaction);

 private:
  [[nodiscard]] std::string line_of(std::string_view sql, std::span<const Value> parameters) const;

  const Store& store_;
  const SessionOptions& session_;
  std::function<void(std::string_view)> append_;
  /// The statements of the open transaction.
  std::string held_;
};

}  // namespace regiondb::query
