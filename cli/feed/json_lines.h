#pragma once

#include <boost/json/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/file.h"

namespace regiondb::cli {

/// Reads one JSON value a line. Numbers come as strings of their digits, because Boost 1.81 does
/// not round them exactly.
class JsonLines {
 public:
  explicit JsonLines(File file) : file_(std::move(file)) {}

  /// Empty at the end. Passes over blank lines. Fails at the first byte that is not JSON.
  std::optional<boost::json::value> next();
  /// Of the line that `next` returned or failed on, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  /// False at the end.
  bool has_more();

  File file_;
  std::string block_;
  std::string_view rest_;
  bool ended_ = false;
  std::uint64_t number_ = 0;
};

}  // namespace regiondb::cli
