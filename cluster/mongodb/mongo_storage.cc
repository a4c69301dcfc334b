#include "cluster/mongodb/mongo_storage.h"

#include <algorithm>
#include <utility>

#include "cluster/mongodb/mongo_attempt.h"
#include "cluster/mongodb/mongo_iterator.h"
#include "cluster/mongodb/placement.h"

namespace regiondb::cluster {
namespace {

Timestamp local_time() {
  return std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now());
}

}  // namespace

void MongoStorage::prepare() { shard_collections(link_); }

Timestamp MongoStorage::now() const {
  const auto steady = std::chrono::steady_clock::now();
  if (steady >= next_clock_check_.load()) {
    const Timestamp asked = local_time();
    const Timestamp told(
        std::chrono::milliseconds(link_.run({"hello", 1}, "admin")["localTime"].number()));
    // The least correction that agrees with the answer, which is rounded down.
    clock_offset_ =
        std::max(told - local_time(),
                 std::min(Timestamp::duration(), told + std::chrono::milliseconds(1) - asked));
    next_clock_check_ = steady + std::chrono::seconds(10);
  }
  return local_time() + clock_offset_.load();
}

void MongoStorage::get_many(Family family, std::span<const std::string_view> keys, Read read,
                            const Found& found) const {
  std::vector<std::string> ids;
  ids.reserve(keys.size());
  for (const std::string_view key : keys) ids.push_back(id_of(family, key));
  at_moment(link_, read, [&](const MongoMoment& moment) { moment.get_many(ids, found); });
}

void MongoStorage::prefetch(std::span<const KeyRange> ranges, Read read) const {
  if (read.snapshot == nullptr) return;
  std::vector<IdRange> ids(ranges.size());
  std::ranges::transform(ranges, ids.begin(), IdRange::of);
  static_cast<const MongoMoment*>(read.snapshot)->prefetch(std::move(ids));
}

std::unique_ptr<engine::IteratorBody> MongoStorage::new_iterator(Read read, KeyRange range,
                                                                 bool reverse) const {
  return std::make_unique<MongoIterator>(link_, read, std::move(range), reverse);
}

std::unique_ptr<engine::IteratorBody> MongoStorage::new_iterator_across_erasures(
    Read read, KeyRange range, const std::function<void()>& /*check*/) const {
  const Snapshot own = read.snapshot == nullptr ? snapshot_from_first_read() : nullptr;
  if (own) read.snapshot = own.get();
  return std::make_unique<MongoIterator>(link_, read, std::move(range), /*reverse=*/false,
                                         erasures_.at(*read.snapshot), own);
}

std::unique_ptr<engine::BatchBody> MongoStorage::new_batch() const {
  return std::make_unique<MongoBatch>();
}

std::unique_ptr<Attempt> MongoStorage::begin() {
  return std::make_unique<MongoAttempt>(link_, erasures_, is_read_only_);
}

void MongoStorage::raise(std::span<const std::string> keys, std::string_view value) {
  for (const std::vector<std::string>& ids : guard_lists(keys)) {
    const Document lower("_id", Document("$in", ids), "v", Document("$lt", Binary{value}));
    // An update of many documents may miss some of a chunk that is moving.
    do {
      Document update("q", lower, "u", Document("$set", Document("v", Binary{value})), "multi",
                      true);
      link_.run({"update", regions_collection, "updates", list_of(std::move(update)),
                 "writeConcern", on_a_majority()});
    } while (!MongoSnapshot(link_).find(regions_collection, lower, 1).items.empty());
  }
}

void MongoStorage::spread(std::span<const std::vector<KeyRange>> groups) {
  spread_groups(link_, groups);
}

std::uint64_t MongoStorage::estimate_bytes(const KeyRange& range) const {
  const IdRange ids = IdRange::of(range);
  Document sum("$group",
               Document("_id", 0, "bytes", Document("$sum", Document("$bsonSize", "$$ROOT"))));
  const Document reply =
      link_.run({"aggregate", collection_of(ids.begin), "pipeline",
                 list_of(Document("$match", ids.filter()), std::move(sum)), "cursor", Document()});
  return reply["cursor"]["firstBatch"]["0"]["bytes"].number();
}

std::uint64_t MongoStorage::estimate_keys(const KeyRange& range) const {
  const IdRange ids = IdRange::of(range);
  return link_.run({"count", collection_of(ids.begin), "query", ids.filter(), "limit", 20'000})["n"]
      .number();
}

}  // namespace regiondb::cluster
