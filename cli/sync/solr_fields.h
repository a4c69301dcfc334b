#pragma once

// What a table's columns and rows are in Solr.

#include <string>
#include <string_view>

#include "regiondb/row.h"

namespace regiondb::cli::solr {

/// Tells a document's generation. No column's field has such a name.
inline constexpr std::string_view stamp_field = "_sync_";
/// Holds the text of a value that its own field rounds.
inline constexpr std::string_view exact_suffix = ".exact";
/// Starts the names of our field types, and so tells our fields from others'.
inline constexpr std::string_view type_prefix = "regiondb_";

struct FieldType {
  /// Without the prefix.
  std::string_view name{};
  /// For the Schema API: the members besides the name.
  std::string_view definition{};
};

inline constexpr FieldType stamp_type = {
    "stamp",
    R"("class":"solr.StrField","indexed":true,"stored":false,"docValues":true,"useDocValuesAsStored":false)"};
inline constexpr FieldType exact_type = {"exact", R"("class":"solr.StrField")"};
FieldType type_for(const Type& type);

/// `unique_key` is the schema's field for ids.
std::string field_for(std::string_view column, std::string_view unique_key);
std::string id_for(const Key& key);
/// Members of a JSON object, each after a comma.
std::string members_for(const Row& row, std::string_view unique_key);

}  // namespace regiondb::cli::solr
