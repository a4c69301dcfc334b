#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace regiondb::cli {

/// Results go to standard output, through a buffer. A failed write throws. On a terminal, control
/// characters other than the line end are escaped, so `text` must hold whole characters.
void print(std::string_view text);
bool prints_to_terminal();
void flush_output();

/// Everything else goes to standard error: one line, with its control characters escaped.
void tell(std::string_view message);
void tell_error(std::string_view message);

/// `many` is by default `one` with an s.
std::string noun_for(std::uint64_t count, std::string_view one, std::string_view many = {});
/// "1 row", "3 rows", "2 entries".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

}  // namespace regiondb::cli
