#pragma once

#include <string>
#include <string_view>

#include "cli/files/source.h"

namespace regiondb::cli {

/// No text in UTF-8 does.
inline bool starts_as_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

/// What all the members of a gzip file hold. It fails on reaching damage, or too early an end.
Blocks unpacked(Blocks packed, const std::string& file_name);

}  // namespace regiondb::cli
