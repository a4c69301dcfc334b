#include "region/catalog/stored_catalog.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "engine/storage/iterator.h"
#include "engine/value/text.h"
#include "index/prefixes.h"
#include "region/catalog/history_keys.h"
#include "region/catalog/records.h"

namespace regiondb::region {
namespace {

constexpr std::string_view format_key = "format";
constexpr std::string_view first_format = "1";
constexpr std::string_view newest_format = "2";
constexpr std::string_view clock_key = "clock";
constexpr std::string_view next_id_key = "next_id";

std::string with_id(std::string key, std::uint64_t id) {
  engine::put_number(key, id);
  return key;
}

std::string table_key(std::uint64_t id) { return with_id("table/", id); }

std::string index_key(std::uint64_t table_id, std::uint64_t index_id) {
  return with_id(table_key(table_id) + "index/", index_id);
}

/// Calls `visit(rest of the key, value)`, and names the record if that fails.
template <typename Visit>
void for_each_record(const Storage& storage, Storage::Read read, std::string_view prefix,
                     Visit visit) {
  auto record = engine::Iterator::across_erasures(storage, read,
                                                  KeyRange::of_prefix(Family::catalog, prefix));
  for (; record.valid(); record.step()) {
    try {
      visit(record.key().substr(prefix.size()), record.value());
    } catch (const Exception& cause) {
      engine::fail(ErrorCode::corruption, "the catalog record with key {} is damaged: {}",
                   engine::to_hex(record.key()), cause.error().message);
    }
  }
}

bool take_word(std::string_view& key, std::string_view word) {
  if (!key.starts_with(word)) return false;
  key.remove_prefix(word.size());
  return true;
}

void finish_loading(TableState& table) {
  const auto start_of = [](const auto& region) { return std::string_view(region->start); };
  std::ranges::sort(table.regions, {}, start_of);
  if (table.regions.empty() || !table.regions.front()->start.empty() ||
      std::ranges::adjacent_find(table.regions, {}, start_of) != table.regions.end()) {
    engine::fail(ErrorCode::corruption,
                 "the regions of table {} do not cover its keys exactly once", table.name());
  }
  table.derive(nullptr);
}

void store_indexes(const TableState& before, const TableState& after, Storage::Batch& batch) {
  const std::uint64_t table_id = after.layout->id();
  for (const Index& old : before.indexes) {
    if (after.find_index(old.id()) == nullptr) {
      batch.erase(Family::catalog, index_key(table_id, old.id()));
    }
  }
  for (const Index& index : after.indexes) {
    const Index* const old = before.find_index(index.id());
    const std::string record = encode_index(index);
    if (old == nullptr || encode_index(*old) != record) {
      batch.put(Family::catalog, index_key(table_id, index.id()), record);
    }
  }
}

void note_truncated(const engine::TableLayout& before, const engine::Extents& after,
                    std::vector<KeyRange>& dead) {
  if (before.extents() == after) return;
  for (const auto& [start, id] : after.ids()) {
    if (before.extents().id_at(start) == id) continue;
    std::ranges::move(all_states_in(before, after.around(start)), std::back_inserter(dead));
  }
}

/// The region of `table` that is another version of `region`, or null.
const Region* same_region_in(const TableState& table, const Region& region, std::size_t guess) {
  if (table.regions.empty()) return nullptr;
  if (guess >= table.regions.size() || table.regions[guess]->id != region.id) {
    guess = region_of(table.regions, region.start);
  }
  return table.regions[guess]->id == region.id ? table.regions[guess].get() : nullptr;
}

void store_regions(const TableState& before, const TableState& after, Storage::Batch& batch,
                   std::vector<KeyRange>& dead) {
  const std::uint64_t table_id = after.layout->id();
  for (std::size_t position = 0; position < before.regions.size(); ++position) {
    const Region& old = *before.regions[position];
    const Region* const now = same_region_in(after, old, position);
    if (now == &old) continue;
    if (now == nullptr) batch.erase(Family::catalog, region_key(table_id, old.id));
    if (now == nullptr && !old.indexes.empty()) {
      dead.push_back(KeyRange::of_prefix(Family::local_index, old.prefix));
    }
    for (const Region::LocalIndex& held : old.indexes) {
      if (now == nullptr || now->find(held.id) != nullptr) continue;
      dead.push_back(
          KeyRange::of_prefix(Family::local_index, index::index_prefix(held.id, old.prefix)));
    }
  }
  for (std::size_t position = 0; position < after.regions.size(); ++position) {
    const Region& region = *after.regions[position];
    const Region* const old = same_region_in(before, region, position);
    const auto id = &Region::LocalIndex::id;
    if (old != &region &&
        (old == nullptr || !std::ranges::equal(old->indexes, region.indexes, {}, id, id))) {
      batch.put(Family::catalog, region_key(table_id, region.id), encode_region(region.record()));
    }
  }
}

}  // namespace

std::string region_key(std::uint64_t table_id, std::uint64_t region_id) {
  return with_id(table_key(table_id) + "region/", region_id);
}

std::string intent_key(std::uint64_t table_id) { return with_id("intent/", table_id); }

std::string identity_key(std::uint64_t table_id) { return with_id("identity/", table_id); }

void check_format(Storage& storage) {
  std::string version;
  if (storage.get(Family::catalog, format_key, {}, version)) {
    if (version == first_format || version == newest_format) return;
    engine::fail(
        ErrorCode::unsupported,
        "the store has format version {}, and this release reads only up to version {}; open it "
        "with a newer regiondb",
        version, newest_format);
  }
  if (engine::Iterator(storage, {}, {Family::catalog}).valid()) {
    engine::fail(ErrorCode::corruption, "the store's catalog has no format version");
  }
  Storage::Batch batch(storage);
  batch.put(Family::catalog, format_key, first_format);
  storage.write(batch, /*sync=*/true);
}

std::uint64_t load_next_id(const Storage& storage, Storage::Read read) {
  std::string record;
  if (!storage.get(Family::catalog, next_id_key, read, record)) return 1;
  std::string_view in = record;
  return engine::take_number(in);
}

void store_next_id(std::uint64_t next_id, Storage::Batch& batch) {
  batch.put(Family::catalog, next_id_key, with_id("", next_id));
}

Timestamp load_clock(const Storage& storage) {
  std::string record;
  if (!storage.get(Family::catalog, clock_key, {}, record)) return {};
  std::string_view in = record;
  return engine::take_time(in);
}

void store_clock(Timestamp time, Storage::Batch& batch) {
  std::string record;
  engine::put_time(record, time);
  batch.put(Family::catalog, clock_key, record);
  batch.put(Family::catalog, format_key, newest_format);
}

Tables load_tables(const Storage& storage, Storage::Read read, std::optional<std::uint64_t> only) {
  std::map<std::uint64_t, TableState> loaded;
  const std::string prefix = only ? table_key(*only) : "table/";
  for_each_record(storage, read, prefix, [&](std::string_view key, std::string_view value) {
    const std::uint64_t id = only ? *only : engine::take_number(key);
    TableState& table = loaded[id];
    if (key.empty()) {
      table = {decode_table(id, value)};
      table.locks = std::make_shared<TableLocks>(id, table.name());
    } else if (table.layout && take_word(key, "index/")) {
      table.indexes.push_back({decode_index(engine::take_number(key), table.layout, value)});
    } else if (table.layout && take_word(key, "region/")) {
      table.regions.push_back(
          std::make_shared<Region>(id, engine::take_number(key), decode_region(value)));
    } else {
      engine::fail(ErrorCode::corruption, "it belongs to no table");
    }
  });

  Tables tables;
  for (auto& [id, table] : loaded) {
    finish_loading(table);
    tables.put(std::make_shared<TableState>(std::move(table)));
  }
  return tables;
}

std::map<std::uint64_t, std::vector<KeyRange>> load_intents(const Storage& storage,
                                                            Storage::Read read) {
  std::map<std::uint64_t, std::vector<KeyRange>> intents;
  for_each_record(storage, read, "intent/", [&](std::string_view key, std::string_view value) {
    intents[engine::take_number(key)] = decode_intent(value);
  });
  return intents;
}

std::vector<KeyRange> store_difference(const TableState* before, const TableState* after,
                                       Storage::Batch& batch) {
  const TableState nothing;
  const TableState& old = before != nullptr ? *before : nothing;
  std::vector<KeyRange> dead;
  for (const Index& index : old.indexes) {
    const Index* const now = after != nullptr ? after->find_index(index.id()) : nullptr;
    const bool stays =
        now != nullptr && now->complete && now->layout->entries_id() == index.layout->entries_id();
    if (index.layout->is_global() && index.complete && !stays) {
      dead.push_back(old.entries_of(index).front());
    }
  }

  if (old.layout && old.layout->identity() && (after == nullptr || !after->layout->identity()))
    batch.erase(Family::catalog, identity_key(old.layout->id()));
  if (after == nullptr) {
    batch.erase(KeyRange::of_prefix(Family::catalog, table_key(old.layout->id())));
    std::ranges::move(all_states_in(*old.layout, {}), std::back_inserter(dead));
    dead.push_back(KeyRange::of_prefix(Family::local_index, old.layout->prefix()));
    return dead;
  }
  if (old.layout != after->layout) {
    batch.put(Family::catalog, table_key(after->layout->id()), encode_table(*after));
    if (old.layout) note_truncated(*old.layout, after->layout->extents(), dead);
  }
  if (old.schema != after->schema ||
      !std::ranges::equal(old.indexes, after->indexes, {}, &Index::complete, &Index::complete)) {
    store_indexes(old, *after, batch);
  }
  store_regions(old, *after, batch, dead);
  return dead;
}

}  // namespace regiondb::region
