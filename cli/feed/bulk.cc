#include "cli/feed/bulk.h"

#include <fmt/format.h>

#include "cli/output/console.h"
#include "cli/output/text.h"
#include "regiondb/feed_text.h"

namespace regiondb::cli {

void print_bulk_changes(const ChangeBatch& batch, const std::optional<std::string>& only_table) {
  if (batch.table && batch.table->had_rows) {
    const std::string& name = batch.table->table.name;
    if (fold_case(only_table.value_or(name)) == fold_case(name)) {
      tell(fmt::format(
          "note: table {} had rows before its feed began; export --format bulk has them", name));
    }
  }
  for (const std::string& item : to_bulk_items(batch, only_table.value_or("")).value()) print(item);
}

std::function<void(const Row&)> bulk_row_printer(const TableSpec& table, FeedPosition position) {
  return [table, position](const Row& row) { print(to_bulk_item(table, row, position).value()); };
}

}  // namespace regiondb::cli
