#include "region/read/reader.h"

#include <algorithm>

#include "engine/value/text.h"

namespace regiondb::region {
namespace {

/// Fetches start small, for a reader that wants only the first row, and grow to these.
constexpr std::size_t most_fetched_rows = 128;
constexpr std::size_t most_fetched_bytes = std::size_t{1} << 20;
/// One scan may fill this part of the cache.
constexpr std::uint64_t cache_parts = 8;

bool covers(const index::IndexLayout& index, std::span<const std::uint8_t> wanted) {
  for (std::size_t position = 0; position < index.table().columns()->size(); ++position) {
    if ((wanted.empty() || wanted[position] != 0) && !index.covers(position)) return false;
  }
  return true;
}

std::string start_of(const Scan& scan, bool has_position) {
  if (scan.after.empty()) return {};
  const auto key = engine::guarded([&] { return engine::from_hex(scan.after); });
  if (!key.ok() || !has_position) {
    engine::fail(ErrorCode::invalid_argument, "`after` is no position of this scan");
  }
  return key.value();
}

std::optional<engine::Formula> condition_of(const Scan& scan, const engine::TableLayout& table) {
  if (!scan.where) return std::nullopt;
  engine::Formula condition(*scan.where, *table.columns());
  if (condition.type().kind != Type::Kind::boolean) {
    engine::fail(ErrorCode::type_mismatch, "the condition {} is not BOOLEAN", scan.where->to_sql());
  }
  return condition;
}

Order order_of(const Scan& scan) {
  return scan.order == Order::any && reads_history(scan) ? Order::forward : scan.order;
}

Lanes take_lanes(BoundScan& bound, std::optional<std::size_t> region) {
  if (region) bound.lanes.keep_regions(*region, 1);
  return std::move(bound.lanes);
}

}  // namespace

Reader::Reader(const Storage& storage, std::uint64_t cache_bytes, Vantage vantage,
               const TableLocks& table, const Scan& scan, std::optional<std::size_t> region)
    : vantage_(std::move(vantage)),
      storage_(storage),
      most_cached_bytes_(cache_bytes / cache_parts),
      table_(vantage_.view.tables->at(table)),
      layout_(*table_.layout),
      scan_(storage_, vantage_.view.read(), table_, scan),
      wanted_(wanted_columns(layout_, scan.read)),
      wants_time_and_dynamic_(scan.read.time_and_dynamic),
      has_position_(scan.order != Order::any && !scan_.search && !reads_history(scan)),
      position_(start_of(scan, has_position_)),
      condition_(condition_of(scan, layout_)),
      rows_left_(scan.limit.value_or(UINT64_MAX)),
      keys_(storage_, vantage_, scan.read.fill_cache, take_lanes(scan_, region),
            scan_.search ? Order::any : order_of(scan), position_),
      row_(layout_.columns()) {
  if (condition_ && !wanted_.empty()) {
    for (const std::size_t position : condition_->columns_used()) wanted_[position] = 1;
  }
  if (const auto column = layout_.expiry().column(); column && !wanted_.empty())
    wanted_[*column] = 1;
  if (reads_history(scan)) {
    states_ = std::make_unique<StateScan>(storage_, vantage_, keys_, scan.order == Order::reverse,
                                          scan.as_of);
  }
  const Index* const index = scan_.index;
  if (index == nullptr) return;
  ++index->activity->scans;
  const bool checks_rows = scan_.search && scan_.search->needs_rows();
  if (checks_rows) wanted_.clear();
  fetches_rows_ = checks_rows || wants_time_and_dynamic_ || !covers(*index->layout, wanted_);
}

const Row* Reader::next() {
  if (failure_) throw Exception(*failure_);
  const Result<bool> found = engine::guarded([&] { return next_row(); });
  if (!found.ok()) failure_ = found.error();
  return found.value() ? &row_ : nullptr;
}

void Reader::close() {
  states_.reset();
  keys_.stored().close();
  vantage_.view.snapshot.reset();
}

bool Reader::next_row() {
  if (rows_left_ == 0) return false;
  while (fetches_rows_ ? next_from_fetched() : states_ ? next_from_states() : next_from_keys()) {
    if (condition_ && condition_->evaluate(row_.values()) != Value(true)) continue;
    --rows_left_;
    return true;
  }
  keys_.note_ended();
  return false;
}

bool Reader::next_key() {
  if (keys_.stored().read().fill_cache && cached_bytes_ > most_cached_bytes_) {
    keys_.stored().stop_filling_cache();
  }
  const Index* const index = scan_.index;
  while (keys_.next()) {
    const std::string_view key = keys_.key();
    ++(index != nullptr ? counters_.entries_read : counters_.rows_read);
    cached_bytes_ += key.size();
    if (scan_.search && !scan_.search->admits_entry(key)) continue;
    if (!scan_.primary_keys ||
        any_contains(*scan_.primary_keys,
                     index != nullptr ? index->layout->primary_key_of(key, primary_key_) : key)) {
      return true;
    }
  }
  return false;
}

bool Reader::is_live(std::string_view packed) const {
  const engine::Expiry& expiry = layout_.expiry();
  return !expiry.is_on() ||
         vantage_.shows(table_, expiry.deadline_of(row_.values(), engine::RowParts(packed).time));
}

bool Reader::take_row(std::string_view primary_key, std::string_view packed) {
  layout_.unpack(primary_key, packed, row_.values(), wanted_);
  if (wants_time_and_dynamic_) layout_.unpack_time_and_dynamic(packed, row_);
  return states_ || is_live(packed);
}

bool Reader::next_from_keys() {
  while (next_key()) {
    const std::string_view key = keys_.key();
    const std::string_view value = keys_.value();
    keys_.note_reached(key);
    cached_bytes_ += value.size();
    if (scan_.index != nullptr) scan_.index->layout->unpack(key, value, row_.values(), wanted_);
    if (!(scan_.index != nullptr ? is_live(value) : take_row(key, value))) continue;
    if (has_position_) position_ = key;
    return true;
  }
  return false;
}

bool Reader::next_from_states() {
  while (states_->next()) {
    const std::string_view key = states_->primary_key();
    ++counters_.rows_read;
    keys_.note_reached(key);
    if (!scan_.primary_keys || any_contains(*scan_.primary_keys, key))
      return take_row(key, states_->packed());
  }
  return false;
}

bool Reader::next_from_fetched() {
  while (fetched_used_ < fetched_count_ || fetch()) {
    Fetched& next = fetched_[fetched_used_++];
    keys_.note_reached(next.key);
    const std::string_view primary_key = layout_.primary_key_of(next.row_key);
    if (const Overlay::Content* const own = keys_.own_row(table_, primary_key)) {
      next.found = own->has_value();
      next.packed = own->value_or("");
    }
    if (!next.found) {
      engine::fail(ErrorCode::corruption,
                   "index {} of table {} has an entry for the missing row {}; verify and repair it",
                   scan_.index->layout->name(), layout_.name(),
                   engine::describe(layout_.decode_key(primary_key)));
    }
    if (!take_row(primary_key, next.packed)) continue;
    const std::optional<Search>& search = scan_.search;
    if (search && search->needs_rows() && !search->admits_row(next.key, row_.values())) continue;
    position_.swap(next.key);
    return true;
  }
  return false;
}

bool Reader::fetch() {
  fetched_count_ = fetched_used_ = 0;
  if (!condition_) fetch_size_ = std::min<std::uint64_t>(fetch_size_, rows_left_);
  while (fetched_count_ < fetch_size_ && next_key()) {
    if (fetched_count_ == fetched_.size()) fetched_.emplace_back();
    Fetched& entry = fetched_[fetched_count_++];
    entry.key = keys_.key();
    entry.found = false;
    layout_.make_row_key(scan_.index->layout->primary_key_of(entry.key, primary_key_),
                         entry.row_key);
  }
  if (fetched_count_ == 0) return false;

  std::array<std::string_view, most_fetched_rows> row_keys;
  for (std::size_t i = 0; i < fetched_count_; ++i) row_keys[i] = fetched_[i].row_key;
  std::size_t bytes = 0;
  storage_.get_many(Family::rows, {row_keys.data(), fetched_count_}, keys_.stored().read(),
                    [&](std::size_t i, std::string_view packed) {
                      fetched_[i].packed = packed;
                      fetched_[i].found = true;
                      bytes += packed.size();
                    });
  counters_.rows_read += fetched_count_;
  cached_bytes_ += bytes + fetched_count_ * engine::row_block_bytes;
  fetch_size_ = std::clamp<std::size_t>(fetched_count_ * most_fetched_bytes / (bytes + 1), 1,
                                        std::min(16 * fetch_size_, most_fetched_rows));
  return true;
}

std::string Reader::position() const {
  if (!has_position_) {
    engine::fail(ErrorCode::invalid_argument,
                 "a scan in no fixed order, or of earlier states, has no position");
  }
  return engine::to_hex(position_);
}

bool Reader::ask_for_range_filter() const {
  // A scan that reads more would find entries in nearly all regions.
  const bool is_short = counters_.entries_read < 4 * table_.regions.size();
  if (!keys_.stored().lanes().has_fanned_out() || !is_short) return false;
  std::atomic<bool>& wanted = scan_.index->activity->wants_range_filter;
  return !wanted && !wanted.exchange(true);
}

ScanCounters Reader::counters() const {
  ScanCounters counters = counters_;
  counters.regions_sought = keys_.stored().lanes_sought();
  counters.regions_skipped = keys_.stored().lanes_skipped();
  return counters;
}

}  // namespace regiondb::region
