#pragma once

#include <string>

#include "cli/file.h"
#include "regiondb/session.h"

namespace regiondb::cli {

/// The first block of a script, without its byte order mark.
std::string read_start(File& input);

/// Counts the error's place from the start of all the input, and not of its statement.
Error placed_in_script(Error error, const Script::Piece& piece);

}  // namespace regiondb::cli
