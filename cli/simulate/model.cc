#include "cli/simulate/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/failure.h"
#include "cli/simulate/random.h"

namespace regiondb::cli::simulate {
namespace {

std::string tag_column(std::size_t index) { return "tag" + std::to_string(index + 1); }

std::uint64_t version_of(const Row& row) { return row["version"].as<std::int64_t>(); }

}  // namespace

std::uint64_t id_of(const Row& row) { return row["id"].as<std::int64_t>(); }

RowMaker::RowMaker(const Settings& settings)
    : settings_(settings), tag_space_(std::min(settings.operations / 4, settings.max_rows) + 1) {}

TableSpec RowMaker::table() const {
  TableSpec spec{.name = "simulated",
                 .columns = {{"id", Type::bigint()},
                             {"version", Type::bigint()},
                             {"payload", Type::varbinary()}},
                 .key = {"id"},
                 .salt_buckets = static_cast<std::uint32_t>(settings_.salt_buckets),
                 .max_region_bytes = settings_.region_bytes,
                 .retention = {.versions = static_cast<std::uint32_t>(settings_.versions)}};
  // Less a margin, since each write in a step is a microsecond later than the one before.
  if (settings_.ttl > 0)
    spec.retention.ttl =
        static_cast<std::int64_t>(settings_.ttl) * operation_time - operation_time / 2;
  for (std::size_t index = 0; index < settings_.indexes; ++index) {
    spec.columns.push_back({tag_column(index), Type::varchar()});
  }
  return spec;
}

IndexSpec RowMaker::index(std::size_t index) const {
  return {.name = index_name(index), .key = {tag_column(index)}, .kind = settings_.index_kind};
}

std::string RowMaker::index_name(std::size_t index) { return "by_" + tag_column(index); }

std::uint64_t RowMaker::tag(std::uint64_t id, std::uint64_t version, std::size_t index) const {
  return Random(id, version, index).below(tag_space_);
}

std::uint64_t RowMaker::stem_of(std::uint64_t tag) const {
  std::uint64_t stem = std::max<std::uint64_t>(1, tag / 10);
  while (100 * stem < tag_space_) stem *= 10;
  return stem;
}

std::string RowMaker::tag_text(std::uint64_t tag) { return "t" + std::to_string(tag); }

Fields RowMaker::row(std::uint64_t id, std::uint64_t version) const {
  // Four bits of chance a byte, so that the payload is not all lost to compression.
  Random random(id, version);
  std::string payload(settings_.row_bytes, ' ');
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < payload.size(); ++at) {
    bits = at % 16 == 0 ? random.next() : bits >> 4;
    payload[at] = static_cast<char>('a' + bits % 16);
  }
  Fields fields{{"id", id}, {"version", version}, {"payload", Bytes{std::move(payload)}}};
  for (std::size_t index = 0; index < settings_.indexes; ++index) {
    fields.push_back({tag_column(index), tag_text(tag(id, version, index))});
  }
  return fields;
}

Model::Model(const Settings& settings, std::uint64_t thread)
    : maker_(settings),
      thread_(thread),
      threads_(settings.threads),
      most_earlier_(settings.versions - 1),
      entries_(settings.indexes) {}

void Model::put(std::uint64_t id, std::uint64_t version) {
  if (const auto old = rows_.find(id); old != rows_.end()) {
    forget_entries(id, old->second);
    if (most_earlier_ > 0) {
      std::vector<std::uint64_t>& earlier = earlier_[id];
      if (earlier.size() == most_earlier_) earlier.erase(earlier.begin());
      earlier.push_back(old->second);
    }
  }
  rows_[id] = version;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    entries_[index].emplace(maker_.tag(id, version, index), id);
  }
}

void Model::erase(std::uint64_t id) {
  const auto row = rows_.extract(id);
  if (row) forget_entries(id, row.mapped());
  earlier_.erase(id);
}

void Model::erase_if(const std::function<bool(std::uint64_t, std::uint64_t)>& is_gone) {
  for (auto row = rows_.begin(); row != rows_.end();) {
    const auto [id, version] = *row++;
    if (is_gone(id, version)) erase(id);
  }
}

void Model::forget_entries(std::uint64_t id, std::uint64_t version) {
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    entries_[index].erase({maker_.tag(id, version, index), id});
  }
}

void Model::check_range(std::size_t index, std::uint64_t stem, std::span<const Row> answer,
                        bool is_sorted) const {
  std::map<std::uint64_t, std::vector<Row>> by_tag = {{stem, {}}};
  for (std::uint64_t digit = 0; digit < 10; ++digit) by_tag[10 * stem + digit];
  std::uint64_t previous = 0;
  for (const Row& row : answer) {
    const std::uint64_t tag = maker_.tag(id_of(row), version_of(row), index);
    if (!by_tag.contains(tag) || (is_sorted && tag < std::exchange(previous, tag))) {
      fail(ErrorCode::corruption,
           "mismatch in a range from '{}' in index {}: row {} is out of place",
           RowMaker::tag_text(stem), RowMaker::index_name(index), id_of(row));
    }
    by_tag[tag].push_back(row);
  }
  for (const auto& [tag, rows] : by_tag) check_lookup(index, tag, rows);
}

void Model::check_states(std::span<const Row> states) const {
  const std::uint64_t id = id_of(states.back());
  check_get(id, &states.back());
  const auto kept = earlier_.find(id);
  const std::vector<std::uint64_t> earlier =
      kept != earlier_.end() ? kept->second : std::vector<std::uint64_t>();
  if (std::ranges::equal(states.first(states.size() - 1), earlier, {}, version_of)) return;
  fail(ErrorCode::corruption,
       "mismatch in a scan of all versions: row {} has the wrong earlier states", id);
}

std::optional<std::string> Model::fault_in(std::uint64_t id, const Row* row) const {
  const auto expected = rows_.find(id);
  const bool exists = expected != rows_.end();
  if (row == nullptr) return exists ? std::optional<std::string>("is missing") : std::nullopt;
  const std::uint64_t version = version_of(*row);
  if (id % threads_ == thread_) {
    if (!exists) return "should not exist";
    if (version != expected->second) {
      return fmt::format("has version {} instead of {}", version, expected->second);
    }
  }
  for (const Field& field : maker_.row(id, version)) {
    if ((*row)[field.column] != field.value) return "has the wrong " + field.column;
  }
  return std::nullopt;
}

void Model::check_get(std::uint64_t id, const Row* row) const {
  if (const auto fault = fault_in(id, row)) {
    fail(ErrorCode::corruption, "mismatch in a read by primary key: row {} {}", id, *fault);
  }
}

void Model::check_lookup(std::size_t index, std::uint64_t tag, std::span<const Row> answer) const {
  const auto mismatch = [&](std::uint64_t id, std::string_view fault) {
    fail(ErrorCode::corruption, "mismatch in a lookup of '{}' in index {}: row {} {}",
         RowMaker::tag_text(tag), RowMaker::index_name(index), id, fault);
  };
  std::set<std::uint64_t> found;
  for (const Row& row : answer) {
    const std::uint64_t id = id_of(row);
    if (!found.insert(id).second) mismatch(id, "came twice");
    if (const auto fault = fault_in(id, &row)) mismatch(id, *fault);
    if (maker_.tag(id, version_of(row), index) != tag) mismatch(id, "does not have that value");
  }
  const auto& entries = entries_[index];
  for (auto entry = entries.lower_bound({tag, 0}); entry != entries.end() && entry->first == tag;
       ++entry) {
    if (!found.contains(entry->second)) mismatch(entry->second, "is missing");
  }
}

}  // namespace regiondb::cli::simulate
