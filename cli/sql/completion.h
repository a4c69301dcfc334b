#pragma once

#include <string_view>

#include "cli/backend/backend.h"
#include "cli/sql/line_editor.h"

namespace regiondb::cli {

/// The keywords, tables, columns and indexes that could finish the last word of `line`.
LineEditor::Completions complete_sql(Backend& store, bool as_tenant, std::string_view line);

}  // namespace regiondb::cli
