#include "cluster/read_check.h"

#include "engine/codec/key_codec.h"
#include "region/read/history.h"
#include "region/read/key_scan.h"
#include "region/write/arbiter.h"

namespace regiondb::cluster {
namespace {

/// A key that a transaction has noted is a primary key, or one with a mark behind it.
std::string_view primary_key_in(const TableState& table, std::string_view noted) {
  std::string_view rest = noted;
  for (const engine::KeyPart part : table.layout->key_parts()) skip_key_part(rest, part);
  return noted.substr(0, noted.size() - rest.size());
}

std::string row_key_in(const TableState& table, std::string_view noted) {
  std::string row_key;
  table.layout->make_row_key(primary_key_in(table, noted), row_key);
  return row_key;
}

/// A sum of hashes, which is the same in any order.
class Digest {
 public:
  /// It leaves out what had expired by `time`, which a sweep may take at any moment.
  Digest(const Storage& storage, const region::View& view, const TableState& table, Timestamp time)
      : storage_(storage), view_(view), table_(table), time_(time) {}

  void add_packed(std::string_view noted, std::string_view packed) {
    const std::string_view primary_key = primary_key_in(table_, noted);
    if (table_.layout->expiry().is_on() && table_.layout->deadline_of(primary_key, packed) <= time_)
      return;
    if (primary_key == noted) return add(noted, packed);
    // With the mark, only the row's dynamic columns were read.
    const std::optional<std::string> row(packed);
    if (!region::dynamic_part(row).empty()) add(noted, region::dynamic_part(row));
  }
  /// A row that has come and gone shows only in its earlier states.
  void add_head(std::string_view primary_key, std::string_view head) {
    const std::string row_key = row_key_in(table_, primary_key);
    if (std::string row; storage_.get(Family::rows, row_key, view_.read(), row)) return;
    const region::HistoryHead kept =
        region::History(storage_, view_.read(), *table_.layout, row_key)
            .kept(region::HistoryHead::decode(head), /*has_row=*/false, time_);
    if (!kept.empty()) add(primary_key, kept.encode());
  }
  void add_row(std::string_view noted) {
    constexpr std::size_t rows_in_a_fetch = 1000;
    waiting_.emplace_back(noted);
    if (waiting_.size() == rows_in_a_fetch) fetch();
  }
  std::uint64_t finish() {
    fetch();
    return sum_;
  }

 private:
  void add(std::string_view key, std::string_view value) {
    std::string both;
    engine::put_string(both, key);
    sum_ += engine::hash_bytes(both.append(value));
  }
  void fetch() {
    std::vector<std::string> row_keys;
    row_keys.reserve(waiting_.size());
    for (const std::string& noted : waiting_) row_keys.push_back(row_key_in(table_, noted));
    storage_.get_many(
        Family::rows, std::vector<std::string_view>(row_keys.begin(), row_keys.end()), view_.read(),
        [&](std::size_t i, std::string_view packed) { add_packed(waiting_[i], packed); });
    waiting_.clear();
  }

  const Storage& storage_;
  const region::View& view_;
  const TableState& table_;
  Timestamp time_;
  std::vector<std::string> waiting_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::string guard_of_row(const TableState& table, std::string_view row_key) {
  const std::string_view place = table.layout->place_of(row_key);
  return guard_key(*table.regions[region_of(table.regions, place)], engine::hash_bytes(place));
}

ReadCheck::ReadCheck(const Storage& storage, const region::Vantage& reader)
    : storage_(storage), reads_(reader.workspace->reads), time_(reader.view.time) {
  for (const auto& [id, source] : reads_.sources()) {
    digests_.push_back(digest_of(source, reader.view));
    has_ranges_ |= !spans_of(source).empty();
  }
}

std::vector<index::Span> ReadCheck::spans_of(const Source& source) const {
  return reads_.is_widened() && source.index == nullptr ? std::vector<index::Span>(1)
                                                        : source.passed;
}

void ReadCheck::add_guards_of(const TableState& table, std::vector<std::string>& guards) const {
  std::vector<bool> is_covered(table.regions.size());
  for (const auto& [id, source] : reads_.sources()) {
    if (source.table->locks != table.locks) continue;
    for (const std::string& key : source.keys)
      guards.push_back(guard_of_row(table, row_key_in(table, key)));
    for (const index::Span& span : spans_of(source)) {
      // Any row may come into a range of an index.
      for (const engine::Places& places : source.index != nullptr
                                              ? std::vector<engine::Places>(1)
                                              : region::places_of(*table.layout, span)) {
        for (std::size_t position = region_of(table.regions, places.begin);
             position < table.regions.size() && !places.ends_by(table.regions[position]->start);
             ++position)
          is_covered[position] = true;
      }
    }
  }
  for (std::size_t position = 0; position < is_covered.size(); ++position) {
    if (is_covered[position]) add_guards(*table.regions[position], guards);
  }
}

void ReadCheck::compare(const region::View& now) {
  for (auto digest = digests_.begin(); const auto& [id, source] : reads_.sources()) {
    if (digest_of(source, now) != *digest++)
      region::fail_in_conflict(*source.table, "another writer has changed rows that were read");
  }
}

std::uint64_t ReadCheck::digest_of(const Source& source, const region::View& view) {
  const TableState& table = view.tables->at(*source.table->locks);
  Digest digest(storage_, view, table, time_);
  for (const std::string& key : source.keys) digest.add_row(key);

  const region::Index* const index =
      source.index != nullptr ? table.find_index(source.index->id()) : nullptr;
  const region::Lanes lanes(table, index, spans_of(source));
  std::string buffer;
  for (region::KeyScan keys(storage_, view.read(), lanes, Order::any); keys.next(); ++keys_read_) {
    // Whoever read an entry may have read its row.
    index != nullptr ? digest.add_row(index->layout->primary_key_of(keys.key(), buffer))
                     : digest.add_packed(keys.key(), keys.value());
  }
  if (index == nullptr && table.layout->retention().keep_deleted) {
    for (region::KeyScan heads(storage_, view.read(), lanes.of_heads(), Order::any); heads.next();
         ++keys_read_)
      digest.add_head(heads.key(), heads.value());
  }
  keys_read_ += source.keys.size();
  return digest.finish();
}

}  // namespace regiondb::cluster
