#include "cluster/read_check.h"

#include "engine/codec/key_codec.h"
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
  Digest(const Storage& storage, const region::View& view, const TableState& table)
      : storage_(storage), view_(view), table_(table) {}

  void add(std::string_view key, std::string_view value) {
    std::string both;
    engine::put_string(both, key);
    sum_ += engine::hash_bytes(both.append(value));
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
  void fetch() {
    std::vector<std::string> row_keys;
    row_keys.reserve(waiting_.size());
    for (const std::string& noted : waiting_) row_keys.push_back(row_key_in(table_, noted));
    storage_.get_many(Family::rows, std::vector<std::string_view>(row_keys.begin(), row_keys.end()),
                      view_.read(), [&](std::size_t i, std::string_view packed) {
                        // With the mark, only the row's dynamic columns were read.
                        if (primary_key_in(table_, waiting_[i]) == waiting_[i])
                          return add(waiting_[i], packed);
                        const std::optional<std::string> row(packed);
                        if (!region::dynamic_part(row).empty())
                          add(waiting_[i], region::dynamic_part(row));
                      });
    waiting_.clear();
  }

  const Storage& storage_;
  const region::View& view_;
  const TableState& table_;
  std::vector<std::string> waiting_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::string guard_of_row(const TableState& table, std::string_view row_key) {
  const std::string_view place = table.layout->place_of(row_key);
  return guard_key(*table.regions[region_of(table.regions, place)], engine::hash_bytes(place));
}

ReadCheck::ReadCheck(const Storage& storage, const region::Vantage& reader)
    : storage_(storage), reads_(reader.workspace->reads) {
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
  Digest digest(storage_, view, table);
  for (const std::string& key : source.keys) digest.add_row(key);

  const region::Index* const index =
      source.index != nullptr ? table.find_index(source.index->id()) : nullptr;
  std::vector<region::Lanes> all = {{table, index, spans_of(source)}};
  if (index == nullptr && table.layout->retention().keeps_history())
    all.push_back(all.front().of_heads());
  std::string buffer;
  for (region::Lanes& lanes : all) {
    for (region::KeyScan keys(storage_, view.read(), std::move(lanes), Order::any); keys.next();
         ++keys_read_) {
      // Whoever read an entry may have read its row.
      index != nullptr ? digest.add_row(index->layout->primary_key_of(keys.key(), buffer))
                       : digest.add(keys.key(), keys.value());
    }
  }
  keys_read_ += source.keys.size();
  return digest.finish();
}

}  // namespace regiondb::cluster
