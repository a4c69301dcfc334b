#pragma once

#include <boost/container/flat_map.hpp>

#include <cstdint>
#include <memory>
#include <string_view>

#include "region/catalog/state.h"

namespace regiondb::region {

/// One version of the whole catalog. Each change copies it, so it is flat.
class Tables {
 public:
  using ById = boost::container::flat_map<std::uint64_t, std::shared_ptr<const TableState>>;

  [[nodiscard]] const ById& by_id() const { return by_id_; }
  /// Null if there is none.
  [[nodiscard]] const TableState* find(std::uint64_t id) const;
  [[nodiscard]] const TableState* find(std::string_view name) const;
  /// These fail with `not_found`.
  [[nodiscard]] const TableState& at(const TableLocks& table) const;
  [[nodiscard]] const TableState& at(std::string_view name) const;

  /// Whether any table has a TTL.
  [[nodiscard]] bool any_expires() const { return expiring_ > 0; }

  /// Adds a table, or replaces its state.
  void put(std::shared_ptr<const TableState> table);
  void erase(const TableState& table);
  /// Either of those two, as one state may be null. Fails if the name is another table's.
  void replace(const TableState* before, const std::shared_ptr<const TableState>& after);

 private:
  ById by_id_;
  std::size_t expiring_ = 0;
  boost::container::flat_multimap<std::uint64_t, std::uint64_t> ids_by_name_hash_;
};

}  // namespace regiondb::region
