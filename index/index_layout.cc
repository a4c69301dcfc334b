#include "index/index_layout.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/names.h"
#include "engine/value/arithmetic.h"
#include "engine/value/text.h"
#include "engine/value/words.h"
#include "regiondb/limits.h"

namespace regiondb::index {

using engine::fail;

IndexLayout::IndexLayout(std::uint64_t id, IndexSpec spec,
                         std::shared_ptr<const engine::TableLayout> table,
                         std::optional<std::uint64_t> entries_id)
    : id_(id),
      entries_id_(entries_id.value_or(id)),
      spec_(std::move(spec)),
      table_(std::move(table)) {
  if (!is_for_expiry()) check_options();
  bind_key();
  bind_included();
  if (spec_.where) condition_.emplace(*spec_.where, table_->spec().columns);
  if (condition_ && condition_->type().kind != Type::Kind::boolean) {
    fail(ErrorCode::type_mismatch, "the condition of index {} must be BOOLEAN, not {}", name(),
         condition_->type().to_sql());
  }
  note_defining_columns();
  is_plain_ = has_plain_entries();
}

const std::string& IndexLayout::name() const {
  static const std::string for_expiry = "(expiry)";
  return is_for_expiry() ? for_expiry : spec_.name;
}

void IndexLayout::check_options() const {
  engine::check_name("index", name());
  if (spec_.key.empty()) fail(ErrorCode::invalid_argument, "index {} needs a key", name());
  if (spec_.key.size() > limits::key_parts) {
    fail(ErrorCode::limit_exceeded, "index {} has {} key parts; the limit is {}", name(),
         spec_.key.size(), limits::key_parts);
  }
  if (spec_.salt_buckets > 0 && !is_global()) {
    fail(ErrorCode::invalid_argument,
         "index {} cannot be salted: a local index lies with its table's regions", name());
  }
  if (spec_.salt_buckets > limits::salt_buckets) {
    fail(ErrorCode::limit_exceeded, "index {} cannot have {} salt buckets; the limit is {}", name(),
         spec_.salt_buckets, limits::salt_buckets);
  }
  if (spec_.unique && spec_.kind == IndexKind::search) {
    fail(ErrorCode::invalid_argument, "search index {} cannot be unique", name());
  }
}

void IndexLayout::bind_key() {
  const auto add_part = [&](engine::KeyPart part, std::optional<std::size_t> position) {
    parts_.push_back(part);
    part_columns_.push_back(position);
  };
  const auto add_primary_parts = [&](std::size_t first, std::size_t end) {
    for (std::size_t part = first; part < end; ++part) {
      add_part(table_->key_parts()[part], table_->key_positions()[part]);
    }
  };

  add_primary_parts(0, tenant_parts());
  for (const IndexKey& key : spec_.key) {
    const engine::Formula& formula = formulas_.emplace_back(key.expression, table_->spec().columns);
    if (formula.columns_used().empty() || formula.type().kind == Type::Kind::null) {
      fail(ErrorCode::invalid_argument, "index {} cannot use the constant {} as a key", name(),
           key.expression.to_sql());
    }
    if (spec_.kind != IndexKind::search) {
      add_part({formula.type(), key.direction}, formula.bare_column());
    } else if (formula.type().kind != Type::Kind::varchar) {
      fail(ErrorCode::type_mismatch, "search index {} needs text, but {} is {}", name(),
           key.expression.to_sql(), formula.type().to_sql());
    }
  }
  if (spec_.kind == IndexKind::search) add_part({Type::varchar()}, std::nullopt);
  if (is_for_expiry()) add_part({Type::timestamp()}, std::nullopt);
  value_parts_ = parts_.size();
  add_primary_parts(tenant_parts(), table_->key_parts().size());
}

void IndexLayout::bind_included() {
  covered_.resize(table_->spec().columns.size());
  for (const auto& position : part_columns_) {
    if (position) covered_[*position] = true;
  }
  std::vector<std::size_t> positions;
  for (std::string& column : spec_.include) {
    const std::size_t position = table_->position_of(column);
    column = table_->spec().columns[position].name;
    if (!covered_[position]) positions.push_back(position);
    covered_[position] = true;
  }
  if (!knows_deadlines() && !is_for_expiry() && id_ > table_->epochs().ttl_id) {
    covered_[positions.emplace_back(table_->expiry().column().value())] = true;
  }
  included_ = table_->codec_for(std::move(positions));
}

void IndexLayout::note_defining_columns() {
  defining_.resize(table_->spec().columns.size());
  const auto note = [&](const engine::Formula& formula) {
    for (const std::size_t position : formula.columns_used()) defining_[position] = true;
  };
  if (condition_) note(*condition_);
  std::ranges::for_each(formulas_, note);
}

bool IndexLayout::has_plain_entries() const {
  // An older row may lack a column, and then its entry holds the default.
  for (std::size_t position = 0; position < covered_.size(); ++position) {
    if (covered_[position] && !table_->spec().columns[position].default_value.is_null())
      return false;
  }
  return !spec_.unique && !condition_ &&
         std::ranges::all_of(part_columns_, [](const auto& column) { return column.has_value(); });
}

std::string IndexLayout::rules() const {
  const auto any_formula = [&](bool (engine::Formula::*test)() const) {
    return (condition_ && std::invoke(test, *condition_)) || std::ranges::any_of(formulas_, test);
  };
  const bool is_search = spec_.kind == IndexKind::search;
  std::vector<std::string> versions;
  if (is_search || any_formula(&engine::Formula::maps_case)) {
    versions.push_back(engine::icu_version());
  }
  if (is_search) versions.emplace_back(engine::word_rules_version);
  if (any_formula(&engine::Formula::rounds_decimals)) {
    versions.emplace_back(engine::rounding_version);
  }
  return fmt::to_string(fmt::join(versions, " "));
}

void IndexLayout::compute(std::span<const Value> row, std::optional<Timestamp> written,
                          std::string_view primary_key, Entries& entries) const try {
  entries.clear();
  if (condition_ && condition_->evaluate(row) != Value(true)) return;

  const std::string_view tenant = head(primary_key, tenant_parts());
  const auto add_entry = [&](const auto& put_values) {
    Entry& entry = entries.add();
    entry.key = tenant;
    entry.has_null = false;
    put_values(entry);
    if (const std::size_t bytes = entry.key.size() - tenant.size(); bytes > limits::key_bytes) {
      fail(ErrorCode::limit_exceeded, "the indexed values have {} bytes; the limit is {}", bytes,
           limits::key_bytes);
    }
    entry.key += primary_key.substr(tenant.size());
    pack_included(row, written, entry.value);
    return entry.key.size() + entry.value.size();
  };

  if (is_for_expiry()) {
    const Timestamp start = table_->expiry().start_of(row, written);
    if (start != engine::never)
      add_entry([&](Entry& entry) { put_key_part(entry.key, start, parts_[0]); });
    return;
  }
  if (spec_.kind != IndexKind::search) {
    add_entry([&](Entry& entry) { compute_values(row, entry); });
    return;
  }
  std::size_t total_bytes = 0;
  for (std::string& word : words_of(row)) {
    total_bytes += add_entry(
        [&](Entry& entry) { put_key_part(entry.key, std::move(word), parts_[tenant_parts()]); });
    if (total_bytes <= limits::search_entries_bytes) continue;
    fail(ErrorCode::limit_exceeded, "its entries are more than the limit of {} bytes",
         limits::search_entries_bytes);
  }
} catch (const Exception& cause) {
  entries.clear();
  fail(cause.error().code, "index {} cannot take row {} of table {}: {}", name(),
       engine::describe(table_->decode_key(primary_key)), table_->name(), cause.error().message);
}

void IndexLayout::compute_values(std::span<const Value> row, Entry& entry) const {
  for (std::size_t part = tenant_parts(); part < value_parts_; ++part) {
    const auto put = [&](const Value& value) {
      entry.has_null |= value.is_null();
      put_key_part(entry.key, value, parts_[part]);
    };
    if (part_columns_[part]) {
      put(row[*part_columns_[part]]);
    } else {
      put(formulas_[part - tenant_parts()].evaluate(row));
    }
  }
}

void IndexLayout::pack_included(std::span<const Value> row, std::optional<Timestamp> written,
                                std::string& value) const {
  value.clear();
  if (!included_.slots().empty()) included_.pack(row, value);
  const std::optional<Timestamp> time = table_->expiry().time_to_carry(written);
  if (time && !is_for_expiry()) engine::set_time(value, time);
  const bool only_flags = value.size() == 1;
  if (only_flags) value.clear();
}

std::vector<Value> IndexLayout::texts_of(std::span<const Value> row) const {
  std::vector<Value> texts;
  texts.reserve(formulas_.size());
  for (const engine::Formula& formula : formulas_) texts.push_back(formula.evaluate(row));
  return texts;
}

std::vector<std::string> IndexLayout::words_of(std::span<const Value> row) const {
  std::vector<std::string> words;
  for (const Value& text : texts_of(row)) {
    if (!text.is_null()) engine::append_words(text.as<std::string>(), words);
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

std::string_view IndexLayout::head(std::string_view key, std::size_t count) const {
  std::string_view rest = key;
  for (std::size_t part = 0; part < count; ++part) skip_key_part(rest, parts_[part]);
  return key.substr(0, key.size() - rest.size());
}

Key IndexLayout::decode_head(std::string_view key, std::size_t count) const {
  Key values(count);
  for (std::size_t part = 0; part < count; ++part) take_key_part(key, parts_[part], values[part]);
  return values;
}

std::uint64_t IndexLayout::filter_hash(std::string_view key, std::size_t equal_parts) const {
  const bool is_whole = filters_whole_values() && equal_parts >= value_parts_;
  return engine::hash_bytes(head(key, is_whole ? value_parts_ : leading_parts()));
}

char IndexLayout::salt(std::string_view key) const {
  const std::string_view values = head(key, value_parts_).substr(head(key, tenant_parts()).size());
  return engine::salt_of(values, spec_.salt_buckets);
}

std::string_view IndexLayout::primary_key_of(std::string_view key, std::string& buffer) const {
  const std::string_view rest = key.substr(head(key, value_parts_).size());
  if (tenant_parts() == 0) return rest;
  return buffer.assign(head(key, tenant_parts())).append(rest);
}

void IndexLayout::unpack(std::string_view key, std::string_view value, std::span<Value> row,
                         std::span<const std::uint8_t> wanted) const {
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const std::optional<std::size_t>& position = part_columns_[part];
    if (position && (wanted.empty() || wanted[*position] != 0)) {
      take_key_part(key, parts_[part], row[*position]);
    } else {
      skip_key_part(key, parts_[part]);
    }
  }
  if (!included_.slots().empty()) included_.unpack(value, row, wanted);
}

std::string IndexLayout::current_form(std::string_view value) const {
  std::vector<Value> row(covered_.size());
  included_.unpack(value, row);
  std::string packed;
  pack_included(row, engine::RowParts(value).time, packed);
  return packed;
}

bool IndexLayout::needs_format_2() const {
  return (condition_ && condition_->needs_format_2()) ||
         std::ranges::any_of(formulas_, &engine::Formula::needs_format_2);
}

}  // namespace regiondb::index
