#include "region/read/read_set.h"

#include <algorithm>
#include <utility>

namespace regiondb::region {
namespace {

/// About what it takes to hold a key or a span, beyond its bytes.
constexpr std::uint64_t item_bytes = 96;

std::vector<index::Span> passed_by(const ReadSet::Progress& scan) {
  if (scan.ended) return scan.spans;
  if (!scan.reached) return {};
  return index::clipped(scan.spans, scan.reverse ? index::Span{*scan.reached}
                                                 : index::Span{"", *scan.reached + '\0'});
}

}  // namespace

ReadSet::Source& ReadSet::source_of(const TableState& table, const Index* index) {
  Source& rows = sources_[table.layout->id()];
  rows.table = &table;
  if (index == nullptr) return rows;
  return sources_.try_emplace(index->id(), Source{&table, index}).first->second;
}

void ReadSet::count(const TableState& table, std::uint64_t bytes) {
  bytes_ += bytes;
  if (!is_overfull()) return;
  if (may_widen_) return widen();
  engine::fail(ErrorCode::limit_exceeded,
               "the keys and ranges that the transaction has read, the last in table {}, are more "
               "than read_set_bytes ({}); read a range instead of many keys, or use a read-only "
               "transaction",
               table.name(), most_bytes_);
}

void ReadSet::widen() {
  is_widened_ = true;
  notes_keys_ = false;
  bytes_ = 0;
  for (auto& [id, source] : sources_) {
    source.keys.clear();
    source.scans.clear();
  }
}

void ReadSet::add_key(const TableState& table, std::string_view primary_key) {
  Source& source = source_of(table, nullptr);
  if (!notes_keys_ || source.keys.contains(primary_key)) return;
  count(table, item_bytes + primary_key.size());
  source.keys.emplace(primary_key);
}

std::shared_ptr<ReadSet::Progress> ReadSet::add_scan(const TableState& table, const Index* index,
                                                     Progress progress) {
  Source& source = source_of(table, index);
  auto scan = std::make_shared<Progress>(std::move(progress));
  if (!notes_keys_) return scan;
  std::uint64_t bytes = item_bytes;
  for (const index::Span& span : scan->spans)
    bytes += item_bytes + span.begin.size() + span.end.size();
  count(table, bytes);
  source.scans.push_back(scan);
  return scan;
}

void ReadSet::add_deadline(const TableState& table, Timestamp deadline) {
  if (deadline == engine::never) return;
  Timestamp& first = source_of(table, nullptr).first_deadline;
  first = std::min(first, deadline);
}

void ReadSet::seal() {
  notes_keys_ = false;
  for (auto& [id, source] : sources_) {
    for (const auto& scan : source.scans) {
      std::ranges::move(passed_by(*scan), std::back_inserter(source.passed));
    }
    source.passed = index::united(std::move(source.passed));
  }
}

const TableState* ReadSet::touched_by(std::uint64_t source, std::string_view key) const {
  const auto found = sources_.find(source);
  if (found == sources_.end()) return nullptr;
  const Source& read = found->second;
  const bool touched = is_widened_ || key.empty() || read.keys.contains(key) ||
                       index::any_contains(read.passed, key);
  return touched ? read.table : nullptr;
}

}  // namespace regiondb::region
