#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/store.h"

namespace regiondb::query {

/// The views, the sequences or the schemas of a store, by name. They are the rows of an internal
/// table, which is made for the first of them. So snapshots, backups and the feed need nothing
/// more.
class Registry {
 public:
  /// The table also has the columns `key`, the folded name, and `name`.
  Registry(std::string_view table, std::vector<Column> columns, bool change_feed = false);

  [[nodiscard]] std::optional<Row> find(const Store& store, std::string_view name,
                                        const std::optional<Snapshot>& snapshot = {}) const;
  /// In the order of their names.
  [[nodiscard]] std::vector<Row> all(const Store& store,
                                     const std::optional<Snapshot>& snapshot = {}) const;
  /// False if the name is taken.
  [[nodiscard]] bool add(const Store& store, const std::string& name, Fields fields = {}) const;
  /// False if there is none.
  [[nodiscard]] bool remove(const Store& store, std::string_view name) const;

 private:
  /// Empty if nothing had been added by then.
  [[nodiscard]] std::optional<Table> table_at(const Store& store,
                                              const std::optional<Snapshot>& snapshot) const;

  TableSpec spec_;
};

const Registry& view_registry();
const Registry& sequence_registry();
const Registry& schema_registry();

}  // namespace regiondb::query
