#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::server {

/// What a statement's first words ask for. Drivers send some of PostgreSQL's statements by
/// themselves; the server answers those, so that our SQL need not have them.
struct Intent {
  enum class Kind : std::uint8_t {
    sql,
    /// Our SQL, as spelled in `value`.
    respelled,
    empty,
    admin,
    set,
    reset,
    show,
    /// SELECT of one of PostgreSQL's functions about the connection.
    function,
    /// Of the statement in `value`.
    prepare,
    /// With the list of arguments in `value`.
    execute,
    /// With no name, of all statements.
    deallocate,
    discard,
  };

  Kind kind = Kind::sql;
  /// For CommandComplete, without a count.
  std::string tag{};
  std::string name{};
  std::string value{};
  /// Those that PREPARE declares, as SQL.
  std::vector<std::string> types{};
};

bool is_admin_request(std::string_view text);
Intent intent_of(std::string_view text);

}  // namespace regiondb::server
