#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/session.h"
#include "server/requests.h"

namespace regiondb::server {

/// Those of PostgreSQL's settings that drivers ask for. None changes how a statement runs.
struct Setting {
  enum class Change : std::uint8_t {
    kept,
    /// Our value serves for any other.
    passed_over,
    refused,
  };

  std::string_view name;
  std::string value;
  Change change = Change::refused;
  /// The client is told of it unasked.
  bool is_reported = false;
};

/// What a client has asked for as it connected, and with SET since.
class Settings {
 public:
  explicit Settings(const request::Startup& startup);

  static bool has(std::string_view name);
  [[nodiscard]] const Setting& get(std::string_view name) const;
  void set(std::string_view name, std::string_view value);
  /// Takes "all" too.
  void reset(std::string_view name);
  /// Those that the client has yet to be told of.
  std::vector<Setting> take_news();

  std::string user;
  std::string database;
  SessionOptions session;

 private:
  void start_with(std::string_view name, std::string_view value);
  void start_with_options(std::string_view options);

  std::vector<Setting> current_;
  std::vector<Setting> initial_;
  std::vector<Setting> told_;
};

}  // namespace regiondb::server
