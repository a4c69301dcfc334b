#include "region/catalog/tables.h"

#include <algorithm>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/names.h"

namespace regiondb::region {
namespace {

int expires(const TableState* table) {
  return table != nullptr && table->layout->expiry().is_on() ? 1 : 0;
}

std::uint64_t hash_of_name(std::string_view name) {
  return engine::hash_bytes(engine::folded_name(name));
}

}  // namespace

const TableState* Tables::find(std::uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second.get();
}

const TableState* Tables::find(std::string_view name) const {
  for (auto [named, end] = ids_by_name_hash_.equal_range(hash_of_name(name)); named != end;
       ++named) {
    const TableState* const table = find(named->second);
    if (engine::same_name(table->name(), name)) return table;
  }
  return nullptr;
}

const TableState& Tables::at(const TableLocks& table) const {
  if (const TableState* const state = find(table.id)) return *state;
  engine::fail(ErrorCode::not_found,
               "table {} has been dropped, or is newer than the snapshot that is being read",
               table.name());
}

const TableState& Tables::at(std::string_view name) const {
  if (const TableState* const state = find(name)) return *state;
  std::vector<std::string> known;
  known.reserve(by_id_.size());
  for (const auto& [id, table] : by_id_) {
    if (!table->layout->spec().is_internal) known.push_back(table->name());
  }
  engine::fail(ErrorCode::not_found, "no table named {}{}", name, engine::suggestion(name, known));
}

void Tables::put(std::shared_ptr<const TableState> table) {
  const std::uint64_t id = table->layout->id();
  if (const TableState* const old = find(id); old != nullptr && old->name() != table->name())
    erase(*old);
  if (!by_id_.contains(id)) ids_by_name_hash_.emplace(hash_of_name(table->name()), id);
  expiring_ += expires(table.get()) - expires(find(id));
  by_id_[id] = std::move(table);
}

void Tables::replace(const TableState* before, const std::shared_ptr<const TableState>& after) {
  if (!after) return erase(*before);
  if (const TableState* const namesake = find(after->name());
      namesake != nullptr && namesake->locks != after->locks) {
    engine::fail(ErrorCode::already_exists, "a table named {} already exists", after->name());
  }
  put(after);
}

void Tables::erase(const TableState& table) {
  const std::uint64_t id = table.layout->id();
  ids_by_name_hash_.erase(std::ranges::find_if(
      ids_by_name_hash_, [&](const auto& named) { return named.second == id; }));
  expiring_ -= expires(find(id));
  by_id_.erase(id);
}

}  // namespace regiondb::region
