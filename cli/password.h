#pragma once

#include <string>

namespace regiondb::cli {

/// The file's first line.
std::string password_in(const std::string& path);

}  // namespace regiondb::cli
