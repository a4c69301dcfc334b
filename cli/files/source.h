#pragma once

#include <optional>
#include <string>

#include "cli/file.h"

namespace regiondb::cli {

/// The input as UTF-8 that can be read more than once: the file itself if it can be, and otherwise
/// a temporary copy. `encoding` is any name that ICU knows.
File as_rereadable_utf8(File input, const std::optional<std::string>& encoding);

}  // namespace regiondb::cli
