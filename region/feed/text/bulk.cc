// A document's version is a sequence number of the feed, so that the server refuses an item that is
// older than what it has.

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <algorithm>
#include <cmath>

#include "engine/failure.h"
#include "engine/names.h"
#include "engine/value/text.h"
#include "region/feed/text/fields.h"
#include "region/feed/text/parts.h"
#include "regiondb/feed_text.h"

namespace regiondb::feed_text {
namespace {

std::string percent_escape(char byte) { return fmt::format("%{:02x}", byte); }

/// A name that the server would refuse for its length gives way to its hash. No escaped text starts
/// with "%%".
std::string within_length(const std::string& name, std::size_t most_bytes) {
  return !name.empty() && name.size() <= most_bytes ? name : "%%" + uuid_of(name);
}

/// Without NULLs, so that ADD COLUMN leaves documents as they are, and without NaN and the
/// infinities, which no field of the server takes.
std::string document_for(const Row& row) {
  const std::vector<std::string> names = field_names(row.columns());
  std::string json = "{";
  for (std::size_t i = 0; i < row.values().size(); ++i) {
    const Value& value = row.values()[i];
    if (value.is_null() || (value.is<double>() && !std::isfinite(value.as<double>()))) continue;
    json += (json.size() > 1 ? "," : "") + string_json(names[i]) + ':';
    const std::size_t start = json.size();
    json += value_json(value);
    // Or the server might take the field for an integer, and index no fractions.
    if (value.is<double>() && json.find_first_of(".e", start) == std::string::npos) json += ".0";
  }
  return json + "}\n";
}

std::vector<std::string> bulk_items(const ChangeBatch& batch, std::string_view table) {
  const auto wanted = [&](std::string_view name) {
    return table.empty() || engine::same_name(name, table);
  };
  if (const auto& change = batch.table; change && outdates_documents(*change)) {
    if (wanted(change->table.name) ||
        (change->kind == TableChange::Kind::rename_table && wanted(change->old_name))) {
      engine::fail(
          ErrorCode::unsupported,
          "no _bulk request can express the {0} of table {1} at {2}; delete its index, load it "
          "again with export --format bulk if it is still wanted, and go on with --after {2}",
          table_operations.at(static_cast<std::size_t>(change->kind)), change->table.name,
          batch.position.to_string());
    }
  }
  std::vector<std::string> items;
  for (const RowChange& change : batch.rows) {
    if (!wanted(change.table) || change.table == sequence_table) continue;
    items.push_back(bulk_item(index_name_for(change.table), document_id_for(change.key),
                              change.after ? &*change.after : nullptr, batch.position.sequence,
                              "external"));
  }
  return items;
}

}  // namespace

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char byte : text)
    escaped += special.find(byte) < special.size() ? percent_escape(byte) : std::string(1, byte);
  return escaped;
}

std::string uuid_of(std::string_view text) {
  const boost::uuids::name_generator_sha1 hash(boost::uuids::ns::url());
  return boost::uuids::to_string(hash(text.data(), text.size()));
}

std::string index_name_for(std::string_view table) {
  std::string name;
  for (const char byte : engine::fold_case(table)) {
    const bool plain = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ||
                       static_cast<unsigned char>(byte) >= 0x80 ||
                       (!name.empty() && (byte == '_' || byte == '-' || byte == '.'));
    name += plain ? std::string(1, byte) : percent_escape(byte);
  }
  return within_length(name, 255);
}

std::string document_id_for(const Key& key) {
  std::string id;
  for (const Value& part : key) {
    if (&part != key.data()) id += '|';
    id += percent_escaped(part.to_string(), "%|");
  }
  return within_length(id, 512);
}

Key key_of(const TableSpec& table, const Row& row) {
  Key key;
  for (const KeyColumn& part : table.key) key.push_back(row[part.name]);
  return key;
}

std::string bulk_item(std::string_view index, std::string_view id, const Row* row,
                      std::uint64_t version, std::string_view version_type) {
  return fmt::format(R"({{"{}":{{{}"_id":{},"version":{},"version_type":"{}"}}}})"
                     "\n{}",
                     row != nullptr ? "index" : "delete",
                     index.empty() ? "" : R"("_index":)" + string_json(index) + ',',
                     string_json(id), version, version_type,
                     row != nullptr ? document_for(*row) : "");
}

bool outdates_documents(const TableChange& change) {
  using Kind = TableChange::Kind;
  if (change.kind != Kind::add_column) {
    return change.kind != Kind::create_table && change.kind != Kind::start_feed &&
           change.kind != Kind::set_retention;
  }
  const TableSpec& table = change.table;
  return std::ranges::any_of(
      std::span(table.columns).subspan(table.find_column(change.column).value_or(0)),
      [](const Column& added) { return !added.default_value.is_null(); });
}

}  // namespace regiondb::feed_text

namespace regiondb {

Result<std::vector<std::string>> to_bulk_items(const ChangeBatch& batch, std::string_view table) {
  return engine::guarded([&] { return feed_text::bulk_items(batch, table); });
}

Result<std::string> to_bulk_item(const TableSpec& table, const Row& row, FeedPosition position) {
  using namespace feed_text;
  return engine::guarded([&] {
    // Without a feed, rows change while the version stands still.
    return bulk_item(index_name_for(table.name), document_id_for(key_of(table, row)), &row,
                     position.sequence, table.change_feed ? "external" : "external_gte");
  });
}

}  // namespace regiondb
