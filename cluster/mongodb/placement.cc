#include "cluster/mongodb/placement.h"

#include <algorithm>
#include <map>
#include <string>

#include "cluster/mongodb/layout.h"
#include "engine/failure.h"

namespace regiondb::cluster {
namespace {

/// Each chunk's shard, by its first id. The first chunk's is empty.
using Chunks = std::map<std::string, std::string>;

std::string regions_name(const Link& link) { return link.database() + "." + regions_collection; }

Chunks read_chunks(const Link& link) {
  const Document collection =
      link.run({"find", "collections", "filter", Document("_id", regions_name(link))}, "config");
  const Field uuid = collection["cursor"]["firstBatch"]["0"]["uuid"];
  Chunks chunks;
  while (uuid) {
    Document filter("uuid", uuid);
    if (!chunks.empty())
      filter.add("min", Document("$gt", Document("_id", chunks.rbegin()->first)));
    const Document reply = link.run({"find", "chunks", "filter", filter, "sort", Document("min", 1),
                                     "batchSize", 10'000, "singleBatch", true},
                                    "config");
    const std::vector<Field> items = reply["cursor"]["firstBatch"].items();
    if (items.empty()) break;
    for (const Field& chunk : items)
      chunks[std::string(chunk["min"]["_id"].bytes())] = chunk["shard"].bytes();
  }
  if (!chunks.contains(""))
    engine::fail(ErrorCode::corruption, "{} is not sharded", regions_name(link));
  return chunks;
}

/// The positions of the groups that each shard is to have.
std::map<std::string, std::vector<std::size_t>> choose_shards(
    const Link& link, const Chunks& chunks, std::span<const std::vector<KeyRange>> groups) {
  std::map<std::string, std::vector<std::size_t>> by_shard;
  const Document reply = link.run({"listShards", 1}, "admin");
  for (const Field& shard : reply["shards"].items()) by_shard[std::string(shard["_id"].bytes())];
  for (std::size_t position = 0; position < groups.size(); ++position)
    by_shard[std::prev(chunks.upper_bound(IdRange::of(groups[position].front()).begin))->second]
        .push_back(position);

  const auto count = [](const auto& shard) { return shard.second.size(); };
  const std::size_t fair = std::max<std::size_t>(1, groups.size() / by_shard.size());
  for (;;) {
    std::vector<std::size_t>& fewest = std::ranges::min_element(by_shard, {}, count)->second;
    std::vector<std::size_t>& most = std::ranges::max_element(by_shard, {}, count)->second;
    if (most.size() <= fewest.size() + 1) return by_shard;
    // A run of neighbours, which can move as one.
    do {
      fewest.push_back(most.back());
      most.pop_back();
    } while (fewest.size() < fair && most.size() > fair);
  }
}

void add_moves(const Chunks& chunks, const IdRange& range, const std::string& shard,
               std::map<IdRange, std::string>& moves) {
  for (auto chunk = std::prev(chunks.upper_bound(range.begin));
       chunk != chunks.end() && chunk->first < range.end; ++chunk) {
    const auto next = std::next(chunk);
    if (chunk->second == shard) continue;
    moves[{std::max(range.begin, chunk->first),
           next == chunks.end() ? range.end : std::min(range.end, next->first)}] = shard;
  }
}

}  // namespace

void shard_collections(const Link& link) {
  link.run({"create", catalog_collection});
  for (const char* const collection : {regions_collection, global_collection})
    link.run({"shardCollection", link.database() + "." + collection, "key", Document("_id", 1)},
             "admin");
  Document update("q", Document("_id", regions_name(link)), "u",
                  Document("$set", Document("noBalance", true)));
  link.run({"update", "collections", "updates", list_of(std::move(update)), "writeConcern",
            on_a_majority()},
           "config");
}

void spread_groups(const Link& link, std::span<const std::vector<KeyRange>> groups) {
  const Chunks chunks = read_chunks(link);
  std::map<IdRange, std::string> moves;
  for (const auto& [shard, positions] : choose_shards(link, chunks, groups)) {
    for (const std::size_t position : positions) {
      for (const KeyRange& range : groups[position])
        add_moves(chunks, IdRange::of(range), shard, moves);
    }
  }
  for (auto move = moves.begin(); move != moves.end();) {
    auto [range, shard] = std::pair<IdRange, std::string>(*move);
    // Neighbours go together, as far as they are of one chunk.
    const auto follows = [&](const IdRange& last, const std::string& to) {
      return move->first.begin == last.end && move->second == to && !chunks.contains(last.end);
    };
    for (++move; move != moves.end() && follows(range, shard); ++move) range.end = move->first.end;
    // While its old copy is there, a range could not move back.
    link.run({"moveRange", regions_name(link), "min", Document("_id", range.begin), "max",
              Document("_id", range.end), "toShard", shard, "waitForDelete", true},
             "admin");
  }
}

}  // namespace regiondb::cluster
