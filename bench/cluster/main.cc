// Usage: regiondb_cluster_bench ADDRESS ROUNDS
// One client writes new rows of 200 bytes with three indexes, to a table of two regions on two
// shards, and then looks them up. Each round takes each contender in turn.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>

#include "cluster/mongodb/layout.h"
#include "cluster/mongodb/link.h"
#include "regiondb/regiondb.h"

namespace regiondb::bench {
namespace {

using cluster::Document;
using Ids = std::vector<std::int64_t>;

constexpr std::int64_t id_count = 1'000'000'000;
constexpr std::array<const char*, 3> indexed = {"a", "b", "c"};

std::int64_t value_of(std::int64_t id, std::size_t column) {
  return id * static_cast<std::int64_t>(7919 + 2 * column) % id_count;
}
const std::string padding(170, 'p');

Table new_table(const Store& store, IndexKind kind) {
  TableSpec spec{.name = "t",
                 .columns = {{"id", Type::bigint()}, {"padding", Type::varchar()}},
                 .key = {"id"}};
  for (const char* const column : indexed) spec.columns.push_back({column, Type::bigint()});
  Table table = store.create_table(spec, {{id_count / 2}}).value();
  for (const char* const column : indexed)
    table.create_index({.name = column, .key = {column}, .kind = kind}).value();
  return table;
}

struct Regiondb {
  Regiondb(const std::string& address, IndexKind kind)
      : store(Store::open(address).value()), table(new_table(store, kind)) {}

  void write(const Ids& ids) const {
    Batch batch;
    for (const std::int64_t id : ids) {
      Fields row = {{"id", id}, {"padding", padding}};
      for (std::size_t column = 0; column < indexed.size(); ++column)
        row.push_back({indexed.at(column), value_of(id, column)});
      batch.replace(table, std::move(row));
    }
    store.write(batch).value();
  }
  [[nodiscard]] bool finds(std::int64_t id) const {
    bool found = false;
    for (const Row& row :
         table.scan({.index = "a", .ranges = {Range::equal({value_of(id, 0)})}}).value())
      found |= row["id"] == id;
    return found;
  }

  Store store;
  Table table;
};

/// Sends one command for each collection, and commits.
void transact(const cluster::Link& link, const std::vector<Document>& commands) {
  const auto client = link.client();
  const cluster::Owned<mongoc_client_session_t, mongoc_client_session_destroy> session(
      mongoc_client_start_session(client.get(), nullptr, nullptr));
  Document options;
  mongoc_client_session_start_transaction(session.get(), nullptr, nullptr);
  mongoc_client_session_append(session.get(), options.get(), nullptr);
  for (const Document& command : commands) link.send(*client, command, link.database(), options);
  link.call([&](bson_t* reply, bson_error_t* error) {
    return mongoc_client_session_commit_transaction(session.get(), reply, error);
  });
}

/// Writes the very documents that regiondb has written for some rows, to a store of the same shape.
/// It reads nothing and locks nothing, so it would be wrong for a row that exists.
struct ByHand {
  ByHand(const std::string& address, IndexKind kind)
      : twin(address, kind), link(address + "?w=majority") {}

  void learn_from(const Table& table) {
    documents.clear();
    table
        .stored_keys([&](const StoredKey& stored) {
          std::string key;
          for (const StoredKey::Part& part : stored.parts) key += part.bytes.data;
          const auto family =
              std::ranges::find(engine::family_names, stored.family) - engine::family_names.begin();
          documents[std::stoll(stored.parts.back().meaning)].emplace_back(
              cluster::id_of(static_cast<engine::Family>(family), key), stored.value.data);
          return true;
        })
        .value();
  }
  void write(const Ids& ids) const {
    std::map<std::string, std::vector<Document>> updates;
    for (const std::int64_t id : ids) {
      for (const auto& [key, value] : documents.at(id))
        updates[cluster::collection_of(key)].emplace_back(
            "q", Document("_id", key), "u", Document("v", cluster::Binary{value}), "upsert", true);
    }
    std::vector<Document> commands;
    commands.reserve(updates.size());
    for (const auto& [collection, list] : updates)
      commands.emplace_back("update", collection, "updates", list, "ordered", false);
    transact(link, commands);
  }

  Regiondb twin;
  cluster::Link link;
  std::map<std::int64_t, std::vector<std::pair<std::string, std::string>>> documents;
};

/// A document for each row, with MongoDB's indexes, which are each shard's own.
struct Native {
  explicit Native(const std::string& address) : link(address + "?w=majority") {
    const std::string name = link.database() + ".t";
    link.run({"shardCollection", name, "key", Document("_id", 1)}, "admin");
    link.run({"split", name, "middle", Document("_id", id_count / 2)}, "admin");
    for (const auto& [id, shard] :
         {std::pair<std::int64_t, const char*>(0, "shard0"), {id_count, "shard1"}})
      link.run({"moveChunk", name, "find", Document("_id", id), "to", shard}, "admin");
    for (const char* const column : indexed)
      link.run({"createIndexes", "t", "indexes",
                list_of(Document("key", Document(column, 1), "name", column))});
  }

  /// One row needs no transaction.
  void write(const Ids& ids) const {
    std::vector<Document> updates;
    for (const std::int64_t id : ids) {
      Document row("padding", padding);
      for (std::size_t column = 0; column < indexed.size(); ++column)
        row.add(indexed.at(column), value_of(id, column));
      updates.emplace_back("q", Document("_id", id), "u", row, "upsert", true);
    }
    Document command("update", "t", "updates", updates, "ordered", false);
    if (ids.size() > 1) return transact(link, list_of(std::move(command)));
    link.run(command.add("writeConcern", cluster::on_a_majority()));
  }
  [[nodiscard]] bool finds(std::int64_t id) const {
    const Document reply = link.run({"find", "t", "filter", Document("a", value_of(id, 0))});
    return reply["cursor"]["firstBatch"]["0"]["_id"].number() == id;
  }

  cluster::Link link;
};

double seconds_of(const std::vector<Ids>& batches, const std::function<void(const Ids&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  for (const Ids& ids : batches) work(ids);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string median_and_spread(std::vector<double> figures, int places) {
  std::ranges::sort(figures);
  return fmt::format("{1:.{0}f} ({2:.{0}f} to {3:.{0}f})", places, figures[figures.size() / 2],
                     figures.front(), figures.back());
}

void measure(const std::string& address, IndexKind kind, int rounds) {
  const std::string name = kind == IndexKind::local ? "local" : "global";
  const Regiondb ours(address + "-" + name, kind);
  ByHand by_hand(address + "-by-hand-" + name, kind);
  const Native native(address + "-native-" + name);

  std::mt19937_64 random(1);
  std::map<std::string, std::array<std::vector<double>, 3>> lines;
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [count, size] : {std::pair(200, 1), {20, 100}}) {
      std::vector<Ids> batches(count, Ids(size));
      for (Ids& ids : batches) std::ranges::generate(ids, [&] { return random() % id_count; });
      const auto writing = [&](const auto& store) {
        return seconds_of(batches, [&](const Ids& ids) { store.write(ids); });
      };
      const auto finding = [&](const auto& store) {
        return seconds_of(batches, [&](const Ids& ids) {
          if (!store.finds(ids.front())) throw std::runtime_error("a row is missing");
        });
      };
      auto& [rate, beside_hand, beside_native] = lines[fmt::format("writes of {}", size)];
      const double seconds = writing(ours);
      by_hand.learn_from(ours.table);
      rate.push_back(count * size / seconds);
      beside_hand.push_back(writing(by_hand) / seconds);
      beside_native.push_back(writing(native) / seconds);
      if (size > 1) continue;
      const double lookup_seconds = finding(ours);
      lines["lookups"][0].push_back(count / lookup_seconds);
      lines["lookups"][2].push_back(finding(native) / lookup_seconds);
    }
  }
  const VerifyReport twin = by_hand.twin.store.verify().value();
  if (!twin.sound() || twin.rows != ours.store.verify().value().rows)
    throw std::runtime_error("other documents were written by hand");
  for (const auto& [work, figures] : lines) {
    fmt::print("| {} | {} | {} | {} | {} |\n", name, work, median_and_spread(figures[0], 0),
               figures[1].empty() ? "" : median_and_spread(figures[1], 2),
               median_and_spread(figures[2], 2));
  }
}

}  // namespace
}  // namespace regiondb::bench

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  fmt::print(
      "| indexes | work | rows a second | beside by hand | beside MongoDB's indexes "
      "|\n|---|---|---|---|---|\n");
  for (const auto kind : {regiondb::IndexKind::local, regiondb::IndexKind::global})
    regiondb::bench::measure(words.at(1), kind, std::stoi(words.at(2)));
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
