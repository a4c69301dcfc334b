// Computes the entries that the rows should have, sorts them, and walks them beside the whole of
// both index families. So it finds what is missing, and equally whatever is there without a reason.

#include "region/jobs/inspect/verify.h"

#include <algorithm>
#include <set>

#include "engine/sort/sorter.h"
#include "engine/storage/iterator.h"
#include "index/prefixes.h"
#include "region/catalog/history_keys.h"
#include "region/catalog/stored_catalog.h"
#include "region/jobs/inspect/stored_keys.h"
#include "region/jobs/rewrite/build.h"
#include "region/read/history.h"
#include "region/write/unique.h"

namespace regiondb::region {
namespace {

constexpr std::size_t most_problems_listed = 100;
constexpr std::size_t stray_batch_bytes = std::size_t{1} << 20;

std::string tagged(Family family, std::string_view key) {
  return static_cast<char>(family) + std::string(key);
}

class Verification {
 public:
  Verification(const Workshop& shop, const Job& job)
      : shop_(shop),
        view_(shop.catalog.view()),
        expected_(shop.storage, shop.options.sort_bytes),
        strays_(shop.storage, stray_batch_bytes) {
    for (auto& [table_id, ranges] : load_intents(shop.storage, view_.read())) {
      std::ranges::move(ranges, std::back_inserter(being_filled_));
    }
    report_.tables = view_.tables->by_id().size();
    read_rows(job.part(0, 0.5));
    next_expected_ = expected_.next();
    compare(Family::local_index, job.part(0.5, 1));
    compare(Family::global_index, job.part(0.5, 1));
    for (const auto& [id, table] : view_.tables->by_id()) {
      for (const Index& index : table->indexes) check_index(*table, index, job);
    }
    report_.problems_left = report_.problem_count;
  }

  [[nodiscard]] const VerifyReport& report() const { return report_; }

  /// Returns what it did.
  std::vector<std::string> repair(const JobOptions& options) {
    std::vector<std::string> repairs;
    if (const std::uint64_t erased = erase_strays(); erased > 0) {
      repairs.push_back(fmt::format("removed {} stray keys", erased));
    }
    for (const auto& [table, index] : damaged_) {
      const std::string& name = index->layout->name();
      // Its rebuild would discard the entries, and then fail on the same row.
      if (unbuildable_.contains(index)) continue;
      const Result<bool> rebuilt = engine::guarded(
          [&] { return refresh_index(shop_, *table->locks, index->id(), {options.stop}); });
      if (!rebuilt.ok()) {
        engine::fail(rebuilt.error().code, "could not rebuild index {} of table {}: {}", name,
                     table->name(), rebuilt.error().message);
      }
      if (!rebuilt.value()) continue;
      repairs.push_back(fmt::format("rebuilt index {} of table {}", name, table->name()));
    }
    return repairs;
  }

 private:
  [[nodiscard]] engine::Iterator walk(Family family, const Job& job) const {
    return engine::Iterator::across_erasures(shop_.storage, view_.read(false), {family},
                                             [&] { job.check(); });
  }

  void note(std::string problem) {
    if (++report_.problem_count <= most_problems_listed)
      report_.problems.push_back(std::move(problem));
  }

  void note_damage(const TableState& table, const Index& index, std::string problem) {
    damaged_.emplace(&table, &index);
    note(std::move(problem));
  }

  void note_entry(Family family, std::string_view key, std::string_view problem) {
    const KeyAnatomy anatomy(*view_.tables, family, key);
    if (anatomy.is_live_entry) {
      note_damage(*anatomy.table, *anatomy.index,
                  fmt::format("{}: {}", problem, anatomy.to_string()));
      return;
    }
    strays_.add(tagged(family, key), "");
    note(fmt::format("stray key in {}: {}", name_of(family), anatomy.to_string()));
  }

  void read_rows(const Job& job) {
    std::uint64_t total_bytes = 0;
    for (const auto& [id, table] : view_.tables->by_id()) total_bytes += table->bytes();
    std::uint64_t bytes = 0;
    const TableState* table = nullptr;
    std::string extent;
    std::uint64_t read = 0;
    for (engine::Iterator row = walk(Family::rows, job); row.valid(); row.step()) {
      const bool is_history = row.key().starts_with(head_prefix);
      if (!is_history) bytes += row.key().size() + row.value().size();
      if (++read % Job::stride == 0) job.reach(share(bytes, total_bytes));
      if (table == nullptr || !row.key().starts_with(extent)) {
        const KeyAnatomy anatomy(*view_.tables, Family::rows, row.key());
        table = anatomy.table;
        extent = row.key().substr(
            0, table == nullptr ? 0
                                : anatomy.parts[0].bytes.data.size() +
                                      (is_history ? anatomy.parts[1].bytes.data.size() : 0));
      }
      if (is_history) {
        check_history(table, row.key(), row.value());
        continue;
      }
      ++report_.rows;
      const Result<void> sound = engine::guarded([&] { unpack(table, row.key(), row.value()); });
      if (sound.ok()) {
        expect_entries(*table, row.key());
        continue;
      }
      note(fmt::format("damaged row: {}: {}",
                       KeyAnatomy(*view_.tables, Family::rows, row.key()).to_string(),
                       sound.error().message));
      if (table == nullptr) continue;
      for (const Index& index : table->indexes) unbuildable_.insert(&index);
    }
  }

  void unpack(const TableState* table, std::string_view row_key, std::string_view packed) {
    if (table == nullptr || row_key == table->layout->prefix()) {
      engine::fail(ErrorCode::corruption, "it belongs to no table");
    }
    const engine::TableLayout& layout = *table->layout;
    values_.resize(layout.columns()->size());
    layout.unpack(layout.primary_key_of(row_key), packed, values_);
    std::ignore = engine::unpack_dynamic(engine::RowParts(packed).dynamic);
    time_ = layout.time_of(packed);
    layout.make_row_key(values_, key_);
    if (key_ != row_key) engine::fail(ErrorCode::corruption, "it is not where its key belongs");
  }

  /// A head must have all its states, and a state be among its head's.
  void check_history(const TableState* table, std::string_view key, std::string_view value) {
    const Result<void> sound = engine::guarded([&] {
      if (table == nullptr) engine::fail(ErrorCode::corruption, "it belongs to no table");
      const engine::TableLayout& layout = *table->layout;
      if (!key.starts_with(state_prefix)) {
        const std::string_view row_key = key.substr(head_prefix.size());
        const History history(shop_.storage, view_.read(false), layout, row_key);
        const HistoryHead head = HistoryHead::decode(value);
        for (auto number = head.first; number < head.next; ++number)
          unpack(table, row_key, history.state(number).packed);
        return;
      }
      const std::string_view numbered = key.substr(state_prefix.size());
      std::string_view rest = layout.primary_key_of(numbered);
      for (const engine::KeyPart part : layout.key_parts()) skip_key_part(rest, part);
      const std::string_view row_key = numbered.substr(0, numbered.size() - rest.size());
      const HistoryHead head = History(shop_.storage, view_.read(false), layout, row_key).head();
      if (const std::uint64_t number = engine::take_number(rest);
          number < head.first || number >= head.next) {
        engine::fail(ErrorCode::corruption, "its row does not list it");
      }
    });
    if (sound.ok()) return;
    note(fmt::format("damaged history: {}: {}",
                     KeyAnatomy(*view_.tables, Family::rows, key).to_string(),
                     sound.error().message));
  }

  void expect_entries(const TableState& table, std::string_view row_key) {
    const Region& region =
        *table.regions[region_of(table.regions, table.layout->place_of(row_key))];
    for (const Index& index : table.indexes) {
      if (!index.is_kept_in(region)) continue;
      const index::IndexLayout& layout = *index.layout;
      const Result<void> computed = engine::guarded(
          [&] { layout.compute(values_, time_, table.layout->primary_key_of(row_key), entries_); });
      if (!computed.ok()) {
        note_damage(table, index, computed.error().message);
        unbuildable_.insert(&index);
      }
      const Region::LocalIndex* const held = region.find(index.id());
      for (const index::Entry& entry : entries_.all()) {
        make_stored_key(layout, region.prefix, entry.key, key_);
        const auto& ranges = index.range_filter;
        bool is_known = !ranges || ranges->may_contain(
                                       entry.key, ranges->cell_of(table.layout->place_of(row_key)));
        layout.for_each_filter_hash(entry.key, [&](std::uint64_t hash) {
          is_known &= held == nullptr || !held->filter || held->filter->may_contain(hash);
        });
        if (!is_known)
          note_entry(Family::local_index, key_, "entry unknown to its region's filter");
        expected_.add(key_.insert(0, 1, static_cast<char>(family_of(layout))), entry.value);
      }
    }
  }

  [[nodiscard]] std::optional<std::string_view> expected_key(Family family) const {
    if (!next_expected_ || next_expected_->key.front() != static_cast<char>(family))
      return std::nullopt;
    return next_expected_->key.substr(1);
  }

  void compare(Family family, const Job& job) {
    engine::Iterator stored = walk(family, job);
    for (std::uint64_t round = 1; stored.valid() || expected_key(family); ++round) {
      if (round % Job::stride == 0) job.reach(share(report_.entries, expected_.size()));
      const std::optional<std::string_view> expected = expected_key(family);
      if (expected && (!stored.valid() || *expected < stored.key())) {
        note_entry(family, *expected, "missing entry");
        next_expected_ = expected_.next();
        continue;
      }
      if (expected == stored.key()) {
        ++report_.entries;
        if (!same_columns(family, stored)) {
          note_entry(family, stored.key(), "entry with wrong included columns");
        }
        next_expected_ = expected_.next();
      } else if (!is_being_filled(family, stored.key()) && !is_bookkeeping(family, stored.key())) {
        ++report_.entries;
        note_entry(family, stored.key(), "entry that no row of this region has");
      }
      stored.step();
    }
  }

  [[nodiscard]] bool same_columns(Family family, const engine::Iterator& stored) const {
    if (stored.value() == next_expected_->value) return true;
    const Index& index = *KeyAnatomy(*view_.tables, family, stored.key()).index;
    const auto current =
        engine::guarded([&] { return index.layout->current_form(stored.value()); });
    return current.ok() && current.value() == next_expected_->value;
  }

  [[nodiscard]] bool is_being_filled(Family family, std::string_view key) const {
    return std::ranges::any_of(being_filled_, [&](const KeyRange& range) {
      return range.family == family && range.contains(key);
    });
  }

  [[nodiscard]] bool is_bookkeeping(Family family, std::string_view key) const {
    return shop_.peers != nullptr && family == Family::local_index && index::is_of_no_index(key);
  }

  void check_index(const TableState& table, const Index& index, const Job& job) {
    if (index.state != IndexState::active && index.state != IndexState::inactive) return;
    if (!index.complete) {
      note_damage(table, index,
                  fmt::format("index {} of table {} is {}, but not built everywhere",
                              index.layout->name(), table.name(), to_string(index.state)));
    }
    if (!index.layout->spec().unique || damaged_.contains({&table, &index})) return;
    for_each_duplicate(shop_.storage, view_, table, index, {}, job,
                       [&](const Duplicate& duplicate) { note(duplicate.error().message); });
  }

  /// Ids never come back, so no later rewrite can have made these keys live.
  std::uint64_t erase_strays() {
    Storage::Batch batch(shop_.storage);
    std::uint64_t erased = 0;
    for (; const auto stray = strays_.next(); ++erased) {
      batch.erase(static_cast<Family>(stray->key.front()), stray->key.substr(1));
      if (batch.bytes() < stray_batch_bytes) continue;
      shop_.storage.write(batch, /*sync=*/false);
      batch.clear();
    }
    if (erased > 0) shop_.storage.write(batch, /*sync=*/true);
    return erased;
  }

  const Workshop& shop_;
  View view_;
  std::vector<KeyRange> being_filled_;
  engine::Sorter expected_;
  std::optional<engine::Record> next_expected_;
  engine::Spool strays_;
  std::set<std::pair<const TableState*, const Index*>> damaged_;
  std::set<const Index*> unbuildable_;
  VerifyReport report_;

  std::vector<Value> values_;
  std::optional<Timestamp> time_;
  index::Entries entries_;
  std::string key_;
};

}  // namespace

VerifyReport verify(const Workshop& shop, const VerifyOptions& options) {
  const Job job(options.job);
  VerifyReport report;
  {
    Verification first(shop, job);
    report = first.report();
    if (!options.repair || report.sound()) return report;
    report.repairs = first.repair(options.job);
  }
  report.problems_left = Verification(shop, job).report().problem_count;
  return report;
}

}  // namespace regiondb::region
