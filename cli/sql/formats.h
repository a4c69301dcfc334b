#pragma once

#include <cstdint>

#include "cli/backend/backend.h"

namespace regiondb::cli {

enum class Format : std::uint8_t { table, csv, jsonl, json };

/// Reads the reply to its end, within bounded memory. If that throws, `json` has printed nothing.
void print_reply(Answer& reply, Format format);

/// The line that `json` prints in place of a reply.
void print_json_error(const Error& error);

}  // namespace regiondb::cli
