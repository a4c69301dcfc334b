// A record that decodes must encode to one that decodes to the same, and must be safe to use.

#include <string>
#include <vector>

#include "engine/codec/bytes.h"
#include "region/catalog/records.h"
#include "tests/fuzz/catalog_seeds.h"
#include "tests/fuzz/fuzzer.h"

namespace regiondb::fuzz {
namespace {

const std::shared_ptr<const engine::TableLayout>& sample_layout() {
  static const auto layout = sample_table().layout;
  return layout;
}

/// Computes the entries of a row of defaults. That may fail, as a division by zero does.
void use(const index::IndexLayout& layout) {
  std::vector<Value> row;
  for (const Column& column : *sample_layout()->columns()) row.push_back(column.default_value);
  row.front() = 5;
  std::string row_key;
  sample_layout()->make_row_key(row, row_key);
  const std::string_view primary_key = sample_layout()->primary_key_of(row_key);
  index::Entries entries;
  if (!engine::guarded([&] { layout.compute(row, {}, primary_key, entries); }).ok()) return;
  for (const index::Entry& entry : entries.all()) {
    std::string buffer;
    require(layout.primary_key_of(entry.key, buffer) == primary_key, "an entry names its row");
  }
}

std::string recode(RecordKind kind, std::string_view record) {
  if (kind == RecordKind::table) return encode_table(region::decode_table(1, record));
  if (kind == RecordKind::intent) return region::encode_intent(region::decode_intent(record));
  if (kind == RecordKind::region) {
    const region::RegionRecord decoded = region::decode_region(record);
    std::ignore = engine::guarded([&] { return sample_layout()->decode_point(decoded.start); });
    return encode_region(decoded);
  }
  const region::IndexRecord decoded = region::decode_index(2, sample_layout(), record);
  use(*decoded.layout);
  return encode_index(decoded);
}

}  // namespace

void run(std::string_view input) {
  if (input.empty()) return;
  const auto kind = static_cast<RecordKind>(engine::take_byte(input) % 4);
  const Result<std::string> once = engine::guarded([&] { return recode(kind, input); });
  if (once.ok()) require(recode(kind, once.value()) == once.value(), "a record reads back");
}

}  // namespace regiondb::fuzz
