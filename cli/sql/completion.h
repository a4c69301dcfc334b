#pragma once

#include <string_view>

#include "cli/sql/line_editor.h"
#include "regiondb/store.h"

namespace regiondb::cli {

/// The keywords, tables, columns and indexes that could finish the last word of `line`.
LineEditor::Completions complete_sql(const Store& store, bool as_tenant, std::string_view line);

}  // namespace regiondb::cli
