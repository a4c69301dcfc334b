#pragma once

#include <cstdint>
#include <string>

namespace regiondb::cli::simulate {

/// Two or three digits: "0.25", "1.5", "48", "512".
std::string rounded(double number);
/// "1,053".
std::string with_commas(std::uint64_t number);
/// "1 row", "1,053 rows", "2 entries".
std::string amount(std::uint64_t count, const std::string& one, const std::string& many = {});
/// "48 µs", "1.5 s".
std::string duration_text(double seconds);
/// "200 B", "1.5 MB", where a KB is 1,024 bytes, as in the options.
std::string size_text(double bytes);
/// "7.5%" for 0.075.
std::string percent_text(double share);

}  // namespace regiondb::cli::simulate
