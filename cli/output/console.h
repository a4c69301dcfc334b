#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace regiondb::cli {

/// Results go to standard output, through a buffer. A failed write throws.
void print(std::string_view text);
void flush_output();

/// Everything else goes to standard error: one line, with its control characters escaped.
void tell(std::string_view message);
void tell_error(std::string_view message);

/// "1 row", "3 rows", "2 entries".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

}  // namespace regiondb::cli
