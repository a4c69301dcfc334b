#include "region/write/unique.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "region/read/gets.h"
#include "region/read/layered_scan.h"

namespace regiondb::region {
namespace {

std::string_view values_of(const index::IndexLayout& index, std::string_view key) {
  return index.head(key, index.value_parts());
}

}  // namespace

index::Span Duplicate::span() const {
  return index::Span::starting_with(values_of(index, first), index.value_parts());
}

Error Duplicate::error() const {
  const auto row_of = [&](std::string_view key) {
    std::string buffer;
    return engine::describe(index.table().decode_key(index.primary_key_of(key, buffer)));
  };
  const Key values = index.decode_head(first, index.value_parts());
  return {ErrorCode::constraint,
          fmt::format("duplicate value {} in unique index {} of table {}: rows {} and {}",
                      engine::describe(std::span(values).subspan(index.tenant_parts())),
                      index.name(), index.table().name(), row_of(first), row_of(second))};
}

void for_each_duplicate(const Storage& storage, const View& view, const TableState& table,
                        const Index& index, index::Span span, const Job& job,
                        const std::function<void(const Duplicate&)>& found) {
  const index::IndexLayout& layout = *index.layout;
  KeyScan entries(storage, view.read(false), Lanes(table, &index, {std::move(span)}),
                  Order::forward);
  std::string previous;
  const Vantage vantage{view};
  for (std::uint64_t read = 1; entries.next(); ++read) {
    if (read % Job::stride == 0) job.check();
    if (!is_live_entry(storage, vantage, table, layout, {entries.key(), entries.value()})) continue;
    if (previous.starts_with(values_of(layout, entries.key())) &&
        std::ranges::none_of(layout.decode_head(previous, layout.value_parts()), &Value::is_null)) {
      found({layout, previous, entries.key()});
    }
    previous = entries.key();
  }
}

void UniqueClaims::add(const TableState& table, const Index& index, const index::Entries& before,
                       const index::Entries& after) {
  const auto key_of = [](const index::Entries& entries) {
    const index::Entry* const entry = entries.all().empty() ? nullptr : entries.all().data();
    return entry != nullptr && !entry->has_null ? std::string_view(entry->key) : "";
  };
  const std::string_view old_key = key_of(before);
  const std::string_view new_key = key_of(after);
  // Another writer may be taking the value, as it finds that this row has just expired.
  if (old_key == new_key && (new_key.empty() || !table.layout->expiry().is_on())) return;

  Claims& claims = by_index_[&index];
  claims.table = &table;
  if (!old_key.empty()) claims.given_up.emplace(old_key);
  if (new_key.empty()) return;
  const auto [holder, is_first] = claims.taken.emplace(values_of(*index.layout, new_key), new_key);
  if (!is_first) throw Exception(Duplicate{*index.layout, holder->second, new_key}.error());
}

void UniqueClaims::for_each_value_hash(
    const std::function<void(const TableState&, std::uint64_t)>& visit) const {
  for (const auto& [index, claims] : by_index_) {
    for (const auto& [values, key] : claims.taken)
      visit(*claims.table, engine::hash_bytes(values) + index->id());
  }
}

std::vector<std::uint64_t> UniqueClaims::value_hashes() const {
  std::vector<std::uint64_t> hashes;
  for_each_value_hash(
      [&](const TableState& /*table*/, std::uint64_t hash) { hashes.push_back(hash); });
  return hashes;
}

void UniqueClaims::check(const Storage& storage, const Vantage& vantage) const {
  for (const auto& [index, claims] : by_index_) {
    const index::IndexLayout& layout = *index->layout;
    std::vector<index::Span> spans;
    spans.reserve(claims.taken.size());
    for (const auto& [values, key] : claims.taken) {
      spans.push_back(index::Span::starting_with(values, layout.value_parts()));
    }
    LayeredScan holders(storage, vantage, /*fill_cache=*/true,
                        Lanes(*claims.table, index, std::move(spans)), Order::any);
    holders.note_ended();
    while (holders.next()) {
      if (claims.given_up.contains(holders.key())) continue;
      const std::string& claimant = claims.taken.find(values_of(layout, holders.key()))->second;
      // A damaged row cannot tell which value it gives up.
      if (holders.key() == claimant) continue;
      if (!is_live_entry(storage, vantage, *claims.table, layout, {holders.key(), holders.value()}))
        continue;
      throw Exception(Duplicate{layout, holders.key(), claimant}.error());
    }
  }
}

}  // namespace regiondb::region
