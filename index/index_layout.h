#pragma once

// An entry's *key* is: [tenant], indexed values, the rest of the primary key. It is the same under
// every region, so that a split or merge changes only the prefix in front of it (see prefixes.h).

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/expression/formula.h"
#include "engine/table_layout.h"

namespace regiondb::index {

struct Entry {
  std::string key;
  /// The included columns, and the row's time if a TTL counts from that; empty if all are absent.
  std::string value;
  /// An indexed value is NULL, which exempts it from uniqueness.
  bool has_null = false;
};

/// A row's entries in one index, in key order. It keeps its memory from row to row.
class Entries {
 public:
  [[nodiscard]] std::span<const Entry> all() const { return {slots_.data(), size_}; }
  void clear() { size_ = 0; }
  Entry& add() {
    if (size_ == slots_.size()) slots_.emplace_back();
    return slots_[size_++];
  }

 private:
  std::vector<Entry> slots_;
  std::size_t size_ = 0;
};

/// Calls `change(entry, present)` for the fewest puts and deletes that turn `before` into `after`.
template <typename Change>
void for_each_change(const Entries& before, const Entries& after, Change change) {
  const std::span<const Entry> old = before.all();
  auto next_old = old.begin();
  for (const Entry& entry : after.all()) {
    for (; next_old != old.end() && next_old->key < entry.key; ++next_old) change(*next_old, false);
    const bool same_key = next_old != old.end() && next_old->key == entry.key;
    if (!same_key || next_old->value != entry.value) change(entry, true);
    if (same_key) ++next_old;
  }
  for (; next_old != old.end(); ++next_old) change(*next_old, false);
}

/// How one index's entries follow from rows. Immutable; any thread may use it.
class IndexLayout {
 public:
  /// Fails on a spec that makes no index on this table. One without a name stands for the *expiry
  /// index*: a local one that users do not see, whose one value is the time from which a row's TTL
  /// counts.
  IndexLayout(std::uint64_t id, IndexSpec spec, std::shared_ptr<const engine::TableLayout> table,
              std::optional<std::uint64_t> entries_id = {});

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const IndexSpec& spec() const { return spec_; }
  /// What its entries are stored under: its id, until a truncation gives a global index another.
  [[nodiscard]] std::uint64_t entries_id() const { return entries_id_; }
  [[nodiscard]] bool is_for_expiry() const { return spec_.name.empty(); }
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const engine::TableLayout& table() const { return *table_; }
  [[nodiscard]] bool is_global() const { return spec_.kind == IndexKind::global; }
  /// The versions of all rules that its entries depend on; empty if there are none. Entries that
  /// were computed under other rules must be computed again.
  [[nodiscard]] std::string rules() const;
  /// It has an expression that release 1 cannot compute.
  [[nodiscard]] bool needs_format_2() const;
  /// Whether its key or its condition reads the column.
  [[nodiscard]] bool is_defined_by(std::size_t position) const { return defining_[position]; }
  /// Whether `unpack` gives the column.
  [[nodiscard]] bool covers(std::size_t position) const { return covered_[position]; }

  /// Whether an entry tells when its row expires. It does not if the TTL counts from a column that
  /// the index lacks, which only one that is older than that rule can.
  [[nodiscard]] bool knows_deadlines() const {
    const std::optional<std::size_t> column = table_->expiry().column();
    return !column || covers(*column);
  }

  /// The one function that turns a row into entries, for writes, builds, loads and verification.
  /// Replaces `entries`. Fails, naming the row, if a value cannot be computed or is too long.
  /// `written` is the row's time.
  void compute(std::span<const Value> row, std::optional<Timestamp> written,
               std::string_view primary_key, Entries& entries) const;
  /// A row has one entry, of values that it holds itself, and is refused only for their length.
  [[nodiscard]] bool is_plain() const { return is_plain_; }
  /// If it is plain, and a row's key and packed form have `row_bytes`.
  [[nodiscard]] std::uint64_t most_entry_bytes(std::uint64_t row_bytes) const {
    // Escapes may double a text, and a key may repeat a column.
    return (parts_.size() + 1) * 2 * (row_bytes + sizeof(Int128));
  }
  /// What a search index takes its words from.
  [[nodiscard]] std::vector<Value> texts_of(std::span<const Value> row) const;
  /// Their words, sorted, each once.
  [[nodiscard]] std::vector<std::string> words_of(std::span<const Value> row) const;

  /// All parts of an entry's key.
  [[nodiscard]] std::span<const engine::KeyPart> parts() const { return parts_; }
  /// How many of them are the tenant; end with the first indexed value; end with the last one.
  [[nodiscard]] std::size_t tenant_parts() const {
    return table_->spec().multi_tenant && !is_for_expiry() ? 1 : 0;
  }
  [[nodiscard]] std::size_t leading_parts() const { return tenant_parts() + 1; }
  [[nodiscard]] std::size_t value_parts() const { return value_parts_; }
  /// The first `count` parts of `key`.
  [[nodiscard]] std::string_view head(std::string_view key, std::size_t count) const;
  [[nodiscard]] Key decode_head(std::string_view key, std::size_t count) const;

  /// Calls `visit` with each hash that a region filter holds for an entry's key: that of its
  /// leading parts and, in a unique index, that of all its values, which every write looks for.
  template <typename Visit>
  void for_each_filter_hash(std::string_view key, const Visit& visit) const {
    visit(filter_hash(key, leading_parts()));
    if (filters_whole_values()) visit(filter_hash(key, value_parts_));
  }
  /// The most telling of those for keys that share their first `equal_parts` parts with `key`.
  /// These must be at least the leading ones.
  [[nodiscard]] std::uint64_t filter_hash(std::string_view key, std::size_t equal_parts) const;
  /// The bucket of `key`, which has at least the value parts.
  [[nodiscard]] char salt(std::string_view key) const;
  /// The row's primary key, in `key` itself or in `buffer`.
  std::string_view primary_key_of(std::string_view key, std::string& buffer) const;
  /// Sets the covered columns of `row`; `wanted` is as for RowCodec.
  void unpack(std::string_view key, std::string_view value, std::span<Value> row,
              std::span<const std::uint8_t> wanted) const;
  /// A stored value without its dropped columns, or what an earlier TTL had it carry.
  [[nodiscard]] std::string current_form(std::string_view value) const;

 private:
  [[nodiscard]] bool filters_whole_values() const {
    return spec_.unique && value_parts_ > leading_parts();
  }
  void check_options() const;
  void bind_key();
  void bind_included();
  void note_defining_columns();
  [[nodiscard]] bool has_plain_entries() const;
  void compute_values(std::span<const Value> row, Entry& entry) const;
  void pack_included(std::span<const Value> row, std::optional<Timestamp> written,
                     std::string& value) const;

  std::uint64_t id_;
  std::uint64_t entries_id_;
  IndexSpec spec_;
  std::shared_ptr<const engine::TableLayout> table_;
  std::vector<engine::Formula> formulas_;
  std::optional<engine::Formula> condition_;
  std::vector<engine::KeyPart> parts_;
  /// For each part, the column that it is a copy of.
  std::vector<std::optional<std::size_t>> part_columns_;
  std::size_t value_parts_ = 0;
  engine::RowCodec included_;
  std::vector<bool> covered_;
  std::vector<bool> defining_;
  bool is_plain_ = false;
};

}  // namespace regiondb::index
