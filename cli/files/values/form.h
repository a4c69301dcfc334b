#pragma once

#include <cstdint>

namespace regiondb::cli {

/// What a file's syntax says of a field. CSV's says nothing, and the rest are JSON's.
enum class Form : std::uint8_t { unknown, absent, null, string, number, boolean, nested };

}  // namespace regiondb::cli
