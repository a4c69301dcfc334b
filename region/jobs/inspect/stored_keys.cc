#include "region/jobs/inspect/stored_keys.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "engine/storage/iterator.h"
#include "engine/value/text.h"
#include "index/prefixes.h"
#include "region/catalog/history_keys.h"

namespace regiondb::region {
namespace {

/// Takes parts off the front of a key. Each function fails where it cannot go on.
class Dissection {
 public:
  Dissection(const Tables& tables, std::string_view key, KeyAnatomy& anatomy)
      : tables_(tables), named_(key), rest_(key), anatomy_(anatomy) {}

  void take_row() {
    const bool is_state = rest_.starts_with(state_prefix);
    if (rest_.starts_with(head_prefix)) {
      rest_.remove_prefix(is_state ? state_prefix.size() : head_prefix.size());
      name("history", is_state ? "an earlier state" : "its head");
    }
    const std::uint64_t id = engine::take_number(rest_);
    const engine::TableLayout& layout = *name_table(table_with_extent(id)).layout;
    if (layout.spec().salt_buckets > 0) take_salt();
    take_primary_key(layout, 0);
    if (is_state) name("number", std::to_string(engine::take_number(rest_)));
  }

  void take_local_entry() {
    const TableState& table = name_table(tables_.find(engine::take_number(rest_)));
    const std::string start = engine::take_escaped(rest_);
    name("region start",
         start.empty() ? "(first)" : engine::describe(table.layout->decode_point(start)));
    const std::uint64_t region_id = engine::take_number(rest_);
    name("region", std::to_string(region_id));
    const Index& index = name_index(table.find_index(engine::take_number(rest_)));
    const Region& region = *table.regions[region_of(table.regions, start)];
    anatomy_.is_live_entry =
        region.id == region_id && region.start == start && region.find(index.id()) != nullptr;
    take_entry(*index.layout);
  }

  void take_global_entry() {
    const std::uint64_t id = engine::take_number(rest_);
    const Index* owner = nullptr;
    for (const auto& [table_id, table] : tables_.by_id()) {
      for (const Index& index : table->indexes) {
        if (index.layout->entries_id() != id) continue;
        anatomy_.table = table.get();
        owner = &index;
      }
    }
    const Index& index = name_index(owner);
    anatomy_.is_live_entry = index.layout->is_global() && index.complete;
    if (index.layout->spec().salt_buckets > 0) take_salt();
    take_entry(*index.layout);
  }

  void take_what_is_left() {
    rest_ = {};
    if (!named_.empty()) name("unknown", engine::to_hex(named_));
  }

 private:
  /// Names the bytes taken since the last name.
  void name(std::string part, std::string meaning) {
    anatomy_.parts.push_back({std::move(part),
                              {std::string(named_.substr(0, named_.size() - rest_.size()))},
                              std::move(meaning)});
    named_ = rest_;
  }

  [[nodiscard]] const TableState* table_with_extent(std::uint64_t id) const {
    if (const TableState* const table = tables_.find(id)) return table;
    for (const auto& [table_id, table] : tables_.by_id()) {
      if (table->layout->extents().has(id)) return table.get();
    }
    return nullptr;
  }

  const TableState& name_table(const TableState* table) {
    anatomy_.table = table;
    if (anatomy_.table == nullptr) engine::fail(ErrorCode::not_found, "no such table");
    name("table", anatomy_.table->name());
    return *anatomy_.table;
  }

  const Index& name_index(const Index* index) {
    if (index == nullptr) engine::fail(ErrorCode::not_found, "no such index");
    anatomy_.index = index;
    name("index", index->layout->name());
    return *index;
  }

  void take_salt() {
    if (rest_.empty()) engine::fail(ErrorCode::corruption, "no salt");
    const auto bucket = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    name("salt", std::to_string(bucket));
  }

  void take_value(std::string part_name, engine::KeyPart part) {
    Value value;
    take_key_part(rest_, part, value);
    name(std::move(part_name), value.to_sql());
  }

  void take_primary_key(const engine::TableLayout& table, std::size_t first_part) {
    for (std::size_t part = first_part; part < table.key_parts().size(); ++part) {
      take_value(table.spec().key[part].name, table.key_parts()[part]);
    }
  }

  void take_entry(const index::IndexLayout& index) {
    const std::size_t tenant_parts = index.tenant_parts();
    if (tenant_parts > 0) take_value(index.table().spec().key.front().name, index.parts().front());
    for (std::size_t part = tenant_parts; part < index.value_parts(); ++part) {
      take_value(index.is_for_expiry() ? "time"
                 : index.spec().kind == IndexKind::search
                     ? "word"
                     : index.spec().key[part - tenant_parts].expression.to_sql(),
                 index.parts()[part]);
    }
    take_primary_key(index.table(), tenant_parts);
  }

  const Tables& tables_;
  std::string_view named_;
  std::string_view rest_;
  KeyAnatomy& anatomy_;
};

}  // namespace

KeyAnatomy::KeyAnatomy(const Tables& tables, Family family, std::string_view key) {
  Dissection dissection(tables, key, *this);
  // A damaged key is what this is most needed for.
  std::ignore = engine::guarded([&] {
    if (family == Family::rows) dissection.take_row();
    if (family == Family::local_index) dissection.take_local_entry();
    if (family == Family::global_index) dissection.take_global_entry();
  });
  dissection.take_what_is_left();
}

std::string KeyAnatomy::to_string() const {
  constexpr std::size_t most_characters = 80;
  std::string text;
  for (const StoredKey::Part& part : parts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", part.name,
                        engine::characters(part.meaning, 0, most_characters));
  }
  return text;
}

void visit_stored_keys(const Storage& storage, const View& view, const TableLocks& table,
                       const std::function<bool(const StoredKey&)>& visit,
                       std::string_view family) {
  if (!family.empty() && family != name_of(Family::rows) &&
      family != name_of(Family::local_index) && family != name_of(Family::global_index)) {
    engine::fail(ErrorCode::invalid_argument,
                 "a table's keys are in rows, local_index and global_index, and not in {}", family);
  }
  const TableState& state = view.tables->at(table);
  std::vector<KeyRange> ranges = all_states_in(*state.layout, {});
  ranges.push_back(KeyRange::of_prefix(Family::local_index, state.layout->prefix()));
  for (const Index& index : state.indexes) {
    if (index.layout->is_global())
      std::ranges::move(state.entries_of(index), std::back_inserter(ranges));
  }
  for (const KeyRange& range : ranges) {
    if (!family.empty() && family != name_of(range.family)) continue;
    // Only there do old regions lie among the live ones.
    auto key = range.family == Family::local_index
                   ? engine::Iterator::across_erasures(storage, view.read(false), range)
                   : engine::Iterator(storage, view.read(false), range);
    for (; key.valid(); key.step()) {
      if (storage.is_shared() && range.family == Family::local_index &&
          index::is_of_no_index(key.key()))
        continue;
      const StoredKey stored{std::string(name_of(range.family)),
                             KeyAnatomy(*view.tables, range.family, key.key()).parts,
                             {std::string(key.value())}};
      if (!call_user("the visitor", [&] { return visit(stored); })) return;
    }
  }
}

}  // namespace regiondb::region
