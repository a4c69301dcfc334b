#include "cli/feed/bulk.h"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <algorithm>
#include <cmath>

#include "cli/failure.h"
#include "cli/feed/change_lines.h"
#include "cli/output/console.h"
#include "cli/output/json.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

std::string percent_escape(char byte) { return fmt::format("%{:02x}", byte); }

/// A name that the server would refuse for its length gives way to its hash. No escaped text starts
/// with "%%".
std::string within_length(const std::string& name, std::size_t most_bytes) {
  if (!name.empty() && name.size() <= most_bytes) return name;
  const boost::uuids::name_generator_sha1 hash(boost::uuids::ns::url());
  return "%%" + boost::uuids::to_string(hash(name.data(), name.size()));
}

std::string index_name_for(std::string_view table) {
  std::string name;
  for (const char byte : fold_case(table)) {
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
    for (const char byte : part.to_string()) {
      id += byte == '%' || byte == '|' ? percent_escape(byte) : std::string(1, byte);
    }
  }
  return within_length(id, 512);
}

/// Without NULLs, so that ADD COLUMN leaves documents as they are, and without NaN and the
/// infinities, which no field of the server takes.
std::string document_for(const Row& row) {
  std::string json = "{";
  for (std::size_t i = 0; i < row.values().size(); ++i) {
    const Value& value = row.values()[i];
    if (value.is_null() || (value.is<double>() && !std::isfinite(value.as<double>()))) continue;
    json += (json.size() > 1 ? "," : "") + json_string(row.columns()[i].name) + ':';
    const std::size_t start = json.size();
    append_json(json, value);
    // Or the server might take the field for an integer, and index no fractions.
    if (value.is<double>() && json.find_first_of(".e", start) == std::string::npos) json += ".0";
  }
  return json + "}\n";
}

/// `row` is null for a deletion.
void print_request(std::string_view index, const Key& key, const Row* row, std::uint64_t version,
                   std::string_view version_type = "external") {
  print(fmt::format(R"({{"{}":{{"_index":{},"_id":{},"version":{},"version_type":"{}"}}}})"
                    "\n",
                    row != nullptr ? "index" : "delete", json_string(index),
                    json_string(document_id_for(key)), version, version_type));
  if (row != nullptr) print(document_for(*row));
}

bool outdates_documents(const TableChange& change) {
  using Kind = TableChange::Kind;
  if (change.kind != Kind::add_column) {
    return change.kind != Kind::create_table && change.kind != Kind::start_feed &&
           change.kind != Kind::set_retention;
  }
  const TableSpec& table = change.table;
  return std::ranges::any_of(
      std::span(table.columns).subspan(table.find_column(change.column).value()),
      [](const Column& added) { return !added.default_value.is_null(); });
}

void check_table_change(const TableChange& change, const FeedPosition& position) {
  if (change.had_rows) {
    tell(fmt::format("note: table {} had rows before its feed began; export --format bulk has them",
                     change.table.name));
  }
  if (!outdates_documents(change)) return;
  fail(ErrorCode::unsupported,
       "no _bulk request can express the {0} of table {1} at {2}; delete its index, load it again "
       "with export --format bulk if it is still wanted, and go on with --after {2}",
       table_operations.at(static_cast<std::size_t>(change.kind)), change.table.name,
       position.to_string());
}

}  // namespace

void print_bulk_changes(const ChangeBatch& batch, const std::optional<std::string>& only_table) {
  const std::string only_index = only_table ? index_name_for(*only_table) : "";
  const auto wanted = [&](const std::string& index) { return !only_table || index == only_index; };
  if (const auto& change = batch.table) {
    const bool renames_wanted =
        change->kind == TableChange::Kind::rename_table && wanted(index_name_for(change->old_name));
    if (renames_wanted || wanted(index_name_for(change->table.name)))
      check_table_change(*change, batch.position);
  }
  for (const RowChange& change : batch.rows) {
    const std::string index = index_name_for(change.table);
    if (!wanted(index) || change.table == sequence_table) continue;
    print_request(index, change.key, change.after ? &*change.after : nullptr,
                  batch.position.sequence);
  }
}

std::function<void(const Row&)> bulk_row_printer(const TableSpec& table, FeedPosition position) {
  return [table, position, index = index_name_for(table.name)](const Row& row) {
    Key key;
    for (const KeyColumn& part : table.key) key.push_back(row[part.name]);
    // Without a feed, rows change while the version stands still.
    print_request(index, key, &row, position.sequence,
                  table.change_feed ? "external" : "external_gte");
  };
}

}  // namespace regiondb::cli
