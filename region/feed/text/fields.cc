#include "region/feed/text/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "region/feed/text/parts.h"
#include "regiondb/feed_text.h"

namespace regiondb::feed_text {
namespace {

constexpr std::string_view renamed_mark = "%%";

/// The server takes `a.b` for the field `b` of an object `a`, and ignores dots at the end.
std::string_view path_of(std::string_view name) {
  return name.substr(0, name.find_last_not_of('.') + 1);
}

bool is_servers_own(std::string_view name) {
  static const std::set<std::string_view> names = {"_data_stream_timestamp",
                                                   "_doc_count",
                                                   "_feature",
                                                   "_field_names",
                                                   "_id",
                                                   "_ignored",
                                                   "_index",
                                                   "_nested_path",
                                                   "_routing",
                                                   "_seq_no",
                                                   "_source",
                                                   "_version"};
  return name.starts_with('_') && names.contains(name);
}

bool needs_renaming(std::string_view name) {
  constexpr int deepest = 20;
  if (name.starts_with(renamed_mark) || is_servers_own(name.substr(0, name.find('.')))) return true;
  if (name.find('.') == std::string_view::npos) return false;
  int steps = 1;
  bool is_blank = true;
  for (const unsigned char byte : path_of(name)) {
    if (byte == '.' && (is_blank || ++steps > deepest)) return true;
    is_blank = byte == '.' || (is_blank && byte <= ' ');
  }
  return is_blank;
}

/// The paths that fields have taken, so that none is both an object and a value.
class TakenPaths {
 public:
  bool take(std::string_view path) {
    std::vector<std::string_view> parents;
    for (std::size_t dot = 0; (dot = path.find('.', dot + 1)) != std::string_view::npos;)
      parents.push_back(path.substr(0, dot));
    const auto is_value = [&](std::string_view parent) { return values_.contains(parent); };
    if (is_value(path) || objects_.contains(path) || std::ranges::any_of(parents, is_value))
      return false;
    values_.insert(path);
    objects_.insert(parents.begin(), parents.end());
    return true;
  }

 private:
  std::set<std::string_view> values_;
  std::set<std::string_view> objects_;
};

std::string_view mapping_of(const Type& type) {
  // A term holds 32,766 bytes, and `ignore_above` counts characters.
  switch (type.kind) {
    case Type::Kind::boolean:
      return R"({"type":"boolean"})";
    case Type::Kind::integer:
      return R"({"type":"integer"})";
    case Type::Kind::bigint:
      return R"({"type":"long"})";
    case Type::Kind::float64:
      return R"({"type":"double"})";
    case Type::Kind::decimal:
      return R"({"type":"double","fields":{"keyword":{"type":"keyword"}}})";
    case Type::Kind::date:
    case Type::Kind::timestamp:
      return R"({"type":"date"})";
    case Type::Kind::varbinary:
      return R"({"type":"keyword","ignore_above":32766})";
    default:
      return R"({"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":8191}}})";
  }
}

}  // namespace

std::vector<std::string> field_names(std::span<const Column> columns) {
  const bool has_paths = std::ranges::any_of(
      columns, [](const Column& column) { return column.name.find('.') != std::string::npos; });
  TakenPaths taken;
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) {
    std::string& name = names.emplace_back(column.name);
    if (!needs_renaming(name) && (!has_paths || taken.take(path_of(column.name)))) continue;
    name = std::string(renamed_mark) + percent_escaped(column.name, "%.");
  }
  return names;
}

}  // namespace regiondb::feed_text

std::string regiondb::to_bulk_mapping(const TableSpec& table) {
  using namespace feed_text;
  const Column* column = table.columns.data();
  const auto property = [&](const std::string& name) {
    return fmt::format("{}:{}", string_json(path_of(name)), mapping_of(column++->type));
  };
  return R"({"properties":{)" + joined_json(field_names(table.columns), property) + "}}";
}
