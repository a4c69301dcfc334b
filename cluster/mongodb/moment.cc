#include "cluster/mongodb/moment.h"

#include <algorithm>
#include <utility>

namespace regiondb::cluster {

Page MongoMoment::find(const char* collection, const Document& filter, std::size_t most,
                       bool reverse) const {
  const Document reply =
      read({"find", collection, "filter", filter, "sort", Document("_id", reverse ? -1 : 1),
            "limit", most, "batchSize", most + 1});
  Page page;
  for (const Field& item : reply["cursor"]["firstBatch"].items())
    page.items.push_back({std::string(item["_id"].bytes()), std::string(item["v"].bytes())});
  // A reply is cut at 16 MB. The next page is asked for by key, so that no state is kept there.
  const std::int64_t cursor = reply["cursor"]["id"].number();
  if (cursor != 0) tell({"killCursors", collection, "cursors", std::vector{cursor}});
  page.is_last = cursor == 0 && page.items.size() < most;
  return page;
}

void MongoMoment::get_many(const std::vector<std::string>& ids, const Storage::Found& found) const {
  std::map<std::string, std::vector<std::size_t>> missed;
  for (std::size_t position = 0; position < ids.size(); ++position) {
    std::optional<std::string> value;
    {
      const engine::Lock lock(mutex_);
      const auto known = values_.find(ids[position]);
      if (known == values_.end()) missed[ids[position]].push_back(position);
      if (known != values_.end()) value = known->second;
    }
    if (value) found(position, *value);
  }

  std::vector<std::string> sorted;
  sorted.reserve(missed.size());
  for (const auto& [id, positions] : missed) sorted.push_back(id);
  for (std::vector<std::string>& list : in_lists(std::move(sorted))) {
    while (!list.empty()) {
      const Page page =
          find(collection_of(list.front()), {"_id", Document("$in", list)}, list.size());
      const auto end =
          page.is_last ? list.end() : std::ranges::upper_bound(list, page.items.back().id);
      for (auto id = list.begin(); id != end; ++id) {
        const auto item = std::ranges::lower_bound(page.items, *id, {}, &Page::Item::id);
        const bool exists = item != page.items.end() && item->id == *id;
        remember(*id, exists ? &item->value : nullptr);
        if (!exists) continue;
        for (const std::size_t position : missed.at(*id)) found(position, item->value);
      }
      list.erase(list.begin(), end);
    }
  }
}

void MongoMoment::remember(const std::string& id, const std::string* value) const {
  constexpr std::size_t most_bytes = std::size_t{256} << 10;
  constexpr std::size_t node_bytes = 128;
  const std::size_t bytes = node_bytes + id.size() + (value != nullptr ? value->size() : 0);
  const engine::Lock lock(mutex_);
  if (value_bytes_ + bytes > most_bytes) return;
  value_bytes_ += bytes;
  values_[id] = value != nullptr ? std::optional(*value) : std::nullopt;
}

void MongoMoment::prefetch(std::vector<IdRange> ranges) const {
  // The router's time grows faster than their number.
  constexpr std::size_t most_ranges = 512;
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  std::vector<Document> filters;
  for (std::size_t bytes = 0; const IdRange& range : ranges) {
    if (filters.size() == most_ranges || bytes > most_bytes) break;
    filters.push_back(range.filter());
    bytes += range.begin.size() + range.end.size();
  }
  ranges.resize(filters.size());
  if (ranges.empty()) return;
  Page all = find(collection_of(ranges.front().begin), {"$or", filters}, 2 * ranges.size() + 100);

  const engine::Lock lock(mutex_);
  prefetched_.clear();
  for (const IdRange& range : ranges) {
    if (!all.is_last && range.end > all.items.back().id) continue;
    const auto from = [&](const std::string& id) {
      return std::ranges::lower_bound(all.items, id, {}, &Page::Item::id);
    };
    prefetched_[range] = {{from(range.begin), from(std::max(range.begin, range.end))},
                          /*is_last=*/true};
  }
}

std::optional<Page> MongoMoment::take_prefetched(const IdRange& range) const {
  const engine::Lock lock(mutex_);
  auto node = prefetched_.extract(range);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

Document MongoSnapshot::read(Document command) const {
  Document reply = link_.run(command.add("readConcern", concern_));
  if (!concern_["atClusterTime"]) concern_.add("atClusterTime", reply["cursor"]["atClusterTime"]);
  return reply;
}

}  // namespace regiondb::cluster
