#include "region/write/staged.h"

#include <utility>

namespace regiondb::region {

void Staged::add_row(const RowEdit& row) {
  add(row.table->layout->id(), row.primary_key(), row.after);
}

void Staged::add_entries(const RowEdit& row, Timestamp seen, RowImages& images) {
  const TableState& table = *row.table;
  if (!table.indexes.empty()) images.load(row);
  for (const Index& index : table.indexes) {
    if (!index.complete || index.layout->is_for_expiry() || images.keeps_entries(index)) continue;
    const index::Entries& before = images.old_entries(*index.layout);
    const index::Entries& after = images.new_entries(*index.layout);
    for_each_change(before, after, [&](const index::Entry& entry, bool present) {
      add(index.id(), entry.key, present ? Overlay::Content(entry.value) : std::nullopt);
    });
    static const index::Entries none;
    if (index.layout->spec().unique)
      claims_.add(table, index, before, row.new_deadline <= seen ? none : after);
  }
}

void Staged::move_to(Overlay& overlay) {
  for (auto& [source, key, content] : changes_)
    overlay.set(source, std::move(key), std::move(content));
}

void Staged::add(std::uint64_t source, std::string_view key, Overlay::Content content) {
  bytes_ += key.size() + (content ? content->size() : 0);
  changes_.push_back({source, std::string(key), std::move(content)});
}

}  // namespace regiondb::region
