#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <vector>

#include "region/catalog/records.h"

namespace regiondb::fuzz {

/// The first byte of an input of the catalog's fuzzer; the rest is such a record.
enum class RecordKind : std::uint8_t { table, index, region, intent };

/// The table that index records are decoded against.
inline region::TableRecord sample_table() {
  const TableSpec spec{.name = "t",
                       .columns = {{"k", Type::bigint()},
                                   {"s", Type::varchar(20), true, "Word", "family"},
                                   {"i", Type::integer(), false, 7},
                                   {"f", Type::float64(), true, 0.5},
                                   {"n", Type::decimal(9, 2), true, Decimal{150, 2}},
                                   {"b", Type::boolean(), true, true},
                                   {"d", Type::date(), true, Date()},
                                   {"t", Type::timestamp(), true, Timestamp()},
                                   {"y", Type::varbinary(), true, Bytes{"\1"}}},
                       .key = {{"k", Direction::descending}},
                       .salt_buckets = 4};
  std::vector<std::uint64_t> ids(spec.columns.size());
  std::iota(ids.begin(), ids.end(), 0);
  return {.layout = std::make_shared<engine::TableLayout>(1, spec, ids),
          .next_column_id = ids.size()};
}

}  // namespace regiondb::fuzz
