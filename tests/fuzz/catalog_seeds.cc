// Writes the first inputs of the catalog's fuzzer into the current directory.

#include "tests/fuzz/catalog_seeds.h"

#include <fstream>
#include <string>

#include "region/catalog/records.h"

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace regiondb;
  using fuzz::RecordKind;
  auto write = [count = 0](RecordKind kind, const std::string& record) mutable {
    std::ofstream("seed" + std::to_string(++count)) << static_cast<char>(kind) << record;
  };

  const region::TableRecord table = fuzz::sample_table();
  write(RecordKind::table, encode_table(table));

  const Expression text = column("s");
  const Expression number = column("i");
  const IndexSpec indexes[] = {
      {.name = "a", .key = {"s", {"d", Direction::descending}}, .include = {"f", "y"}},
      {.name = "b", .key = {"n"}, .kind = IndexKind::global, .unique = true, .salt_buckets = 3},
      {.name = "c", .key = {"s"}, .kind = IndexKind::search},
      {.name = "d", .key = {call("UPPER", {concat(text, "x")})}, .where = like(text, "W%")},
      {.name = "e", .key = {number * column("n") - 1}, .where = is_in(number, {1, 7}) && true},
      {.name = "f", .key = {when(!is_null(text), cast(number, Type::varchar()), text)}},
      {.name = "g", .key = {call("SUBSTR", {text, number, 2})}, .where = column("f") < 1.5},
  };
  for (const IndexSpec& spec : indexes) {
    write(RecordKind::index,
          region::encode_index({std::make_shared<index::IndexLayout>(2, spec, table.layout)}));
  }

  const region::RegionRecord region{table.layout->encode_point({2, 500}), true, {2, 400}};
  write(RecordKind::region, encode_region(region));
  const region::KeyRange filling{region::Family::local_index, "a", "b"};
  write(RecordKind::intent, region::encode_intent({&filling, 1}));
}
