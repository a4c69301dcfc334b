#pragma once

#include <string>
#include <string_view>

namespace regiondb::engine {

/// The 16 bytes of RFC 1321's digest.
std::string md5(std::string_view bytes);

}  // namespace regiondb::engine
