#include "tests/support/store_test.h"

#include <fstream>

#include "engine/storage/iterator.h"
#include "engine/storage/rocksdb/rocks_storage.h"
#include "engine/value/text.h"

namespace regiondb::test {
namespace {

using Stores = StoreTest;
using Limits = StoreTest;
using engine::Family;
using engine::Storage;

TEST_F(Stores, ADirectoryThatIsNoStoreIsLeftAsItIs) {
  EXPECT_TRUE(fails(Store::open(path(), {.create_if_missing = false}), ErrorCode::not_found,
                    path().string()));
  EXPECT_FALSE(exists(path()));
  create_directory(path());
  std::ofstream(path() / "letter.txt") << "Dear all";
  EXPECT_TRUE(fails(Store::open(path()), ErrorCode::invalid_argument, "not a store"));
  EXPECT_TRUE(
      fails(Store::open(path() / "letter.txt"), ErrorCode::invalid_argument, "not a store"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path()), {}), 1);
}

TEST_F(Stores, TheRootOfANewVolumeCountsAsEmpty) {
  create_directories(path() / "lost+found");
  EXPECT_TRUE(Store::open(path()).ok());
  EXPECT_TRUE(exists(path() / "lost+found"));
}

TEST_F(Stores, ItIsInUseUntilItsLastHandleIsGone) {
  Result<Cursor> cursor = indexed_people(3).scan();
  close();
  EXPECT_TRUE(fails(Store::open(path() / "." / ""), ErrorCode::in_use, "in use"));
  const Ids ids = ids_of(std::move(cursor));
  EXPECT_EQ(ids, (Ids{0, 1, 2}));
  EXPECT_EQ(store().tables().size(), 1);
}

TEST_F(Stores, ANewerFormatIsRefusedByName) {
  store();
  close();
  {
    engine::RocksStorage storage(path(), options);
    Storage::Batch batch(storage);
    batch.put(Family::catalog, "format", "3");
    storage.write(batch, true);
  }
  EXPECT_TRUE(fails(Store::open(path()), ErrorCode::unsupported, "format version 3"));
}

TEST_F(Stores, UnsafeRocksDbOptionsAreRefusedAndOthersApplied) {
  for (const std::string setting :
       {"compaction_style=kCompactionStyleUniversal", "atomic_flush=true", "manual_wal_flush=true",
        "force_consistency_checks=false", "prefix_extractor=fixed:3", "no_such_option=1",
        "wal_recovery_mode=kSkipAnyCorruptedRecords", "avoid_flush_during_recovery=true",
        "comparator=rocksdb.ReverseBytewiseComparator"}) {
    EXPECT_TRUE(fails(Store::open(path(), {.rocksdb = setting}), ErrorCode::invalid_argument,
                      setting.substr(0, setting.find('='))));
  }
  EXPECT_FALSE(exists(path()));
  options.rocksdb = "compression=kNoCompression;block_based_table_factory={block_size=16384}";
  indexed_people(0).upsert({{"id", 1}, {"note", std::string(100000, 'x')}}).value();
  store().flush().value();
  store().settle().value();
  EXPECT_GT(store().statistics().rows.flush, 100000);
}

TEST_F(Stores, OptionsAreSetFromText) {
  options.set("cache_bytes", "2mb").value();
  options.set("sync", "true").value();
  EXPECT_EQ(options.cache_bytes, 2 << 20);
  EXPECT_TRUE(options.sync);
  for (const char* bad : {"", "-1", "1.5MB", "99999999999GB", "lots"}) {
    EXPECT_TRUE(fails(options.set("cache_bytes", bad), ErrorCode::invalid_argument, "cache_bytes"));
  }
  EXPECT_TRUE(fails(options.set("cache_byte", "1"), ErrorCode::invalid_argument, "cache_bytes?"));
}

TEST_F(Stores, BadSpecsAreRefused) {
  const Table table = indexed_people(1);
  const auto with = [&](const std::function<void(TableSpec&)>& change) {
    TableSpec spec = people("other");
    change(spec);
    return store().create_table(spec);
  };
  EXPECT_TRUE(fails(with([](TableSpec& s) { s.name = "PEOPLE"; }), ErrorCode::already_exists));
  EXPECT_TRUE(
      fails(with([](TableSpec& s) { s.key = {}; }), ErrorCode::invalid_argument, "primary key"));
  EXPECT_TRUE(fails(with([](TableSpec& s) { s.key = {"id", "ID"}; }), ErrorCode::invalid_argument,
                    "twice"));
  EXPECT_TRUE(fails(with([](TableSpec& s) { s.columns[3].name = "Age"; }),
                    ErrorCode::already_exists, "Age"));
  EXPECT_TRUE(fails(with([](TableSpec& s) { s.multi_tenant = true; }), ErrorCode::invalid_argument,
                    "tenant"));
  EXPECT_TRUE(fails(table.create_index({"i", {"age"}, {"nope"}}), ErrorCode::not_found, "nope"));
  EXPECT_TRUE(fails(table.create_index({.name = "i", .key = {"age"}, .salt_buckets = 2}),
                    ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(table.create_index({.name = "i", .key = {"age"}, .where = column("age")}),
                    ErrorCode::type_mismatch));
  EXPECT_TRUE(fails(table.create_index({.name = "i", .key = {"age"}, .kind = IndexKind::search}),
                    ErrorCode::type_mismatch));
  EXPECT_EQ(store().tables().size(), 1);
  EXPECT_EQ(table.schema().value()->indexes.size(), 1);
}

TEST_F(Stores, ColumnsComeAndGoWithoutRewritingRows) {
  {
    const Table table = indexed_people(2);
    table.create_index({.name = "by_age", .key = {"age"}, .include = {"city"}}).value();
    EXPECT_TRUE(fails(table.drop_column("id"), ErrorCode::invalid_argument, "primary key"));
    EXPECT_EQ(table.drop_column("CITY").value(), std::vector<std::string>{"by_city"});
    table.add_column({"city", Type::integer()}).value();
    table
        .add_column(
            {.name = "score", .type = Type::integer(), .nullable = false, .default_value = 5})
        .value();
    EXPECT_EQ(store().statistics().rows_written, 2);
  }
  close();
  Cursor found = store().table("people").value().find("by_age", {1}).value();
  const std::span<const Value> row = found.next().value()->values();
  EXPECT_EQ(Key(row.begin(), row.end()), (Key{1, 1, nullptr, nullptr, 5}));
}

void pretend_another_icu(const std::filesystem::path& path) {
  engine::RocksStorage storage(path, {});
  Storage::Batch batch(storage);
  for (engine::Iterator record(storage, {}, {Family::catalog}); record.valid(); record.step()) {
    std::string value(record.value());
    if (!value.ends_with(engine::icu_version())) continue;
    value.back() = 'x';
    batch.put(Family::catalog, record.key(), value);
  }
  storage.write(batch, true);
}

TEST_F(Stores, UnderAnotherIcuAUniqueIndexStaysEnforcedAndAnInactiveOneInactive) {
  {
    const Table table = indexed_people(10);
    table.create_index({.name = "one", .key = {call("UPPER", {column("city")})}, .unique = true})
        .value();
    table.create_index({.name = "idle", .key = {call("LOWER", {column("city")})}}).value();
    table.set_index_state("idle", IndexState::inactive).value();
  }
  close();
  pretend_another_icu(path());
  int builds = 0;
  options.listener = [&](const Event& /*event*/) { ++builds; };
  const Table table = store().table("people").value();
  EXPECT_EQ(builds, 2);
  EXPECT_TRUE(fails(table.insert({{"id", 10}, {"city", "C3"}}), ErrorCode::constraint));
  EXPECT_TRUE(fails(table.find("idle", {"c3"}), ErrorCode::refused, "INACTIVE"));
}

TEST_F(Stores, AnIndexMadeUnderAnotherIcuIsRebuiltBeforeItIsRead) {
  indexed_people(10)
      .create_index({.name = "upper", .key = {call("UPPER", {column("city")})}})
      .value();
  close();
  pretend_another_icu(path());
  std::promise<void> checked;
  once_at(Step::intended, [go = checked.get_future().share()] { go.wait(); });
  const Table table = store().table("people").value();
  EXPECT_TRUE(fails(table.find("upper", {"C3"}), ErrorCode::refused, "BUILDING"));
  EXPECT_EQ(ids_of(table.find("by_city", {"c3"})), Ids{3});
  checked.set_value();
  store().wait_for_background_work().value();
  EXPECT_EQ(ids_of(table.find("upper", {"C3"})), Ids{3});
}

TEST_F(Stores, StatisticsCountWhatWasDone) {
  const Table table = indexed_people(100);
  EXPECT_EQ(ids_of(table.find("by_city", {"c1"})).size(), 10);
  EXPECT_TRUE(table.get({1}).value());
  table.split_at({50}).value();
  const Statistics statistics = store().statistics();
  EXPECT_EQ(statistics.rows_written, 100);
  EXPECT_EQ(statistics.splits, 1);
  EXPECT_GT(statistics.rows.log, statistics.row_bytes_written);
  EXPECT_GT(statistics.entries.ingestion, 0);
  EXPECT_EQ(statistics.gets.count, 1);
  EXPECT_EQ(statistics.writes.p50, statistics.writes.max);
  const IndexStatistics index = table.index_statistics().value().at(0);
  EXPECT_EQ(index.scans, 1);
  EXPECT_EQ(index.entries_written, 100);
  EXPECT_GT(index.stored_bytes, 0);
}

/// `attempt(size)` must succeed at the limit, and be refused just above it.
template <typename Attempt>
void expect_limit(std::size_t limit, Attempt attempt) {
  EXPECT_TRUE(fails(attempt(limit + 1), ErrorCode::limit_exceeded));
  const auto outcome = attempt(limit);
  EXPECT_TRUE(outcome.ok()) << outcome.error().message.substr(0, 200);
}

TEST_F(Limits, OfKeysRowsAndNames) {
  TableSpec spec = people();
  spec.key = {"note"};
  const Table table = store().create_table(spec).value();
  // Text in a key has a tag and a terminator; in a row, flags, a header and a length of four bytes.
  const auto text = [](std::size_t bytes) { return std::string(bytes, 'x'); };
  expect_limit(limits::row_bytes,
               [&](auto n) { return table.upsert({{"note", "k"}, {"city", text(n - 6)}}); });
  table.erase({"k"}).value();
  table.create_index({.name = "by_city", .key = {"city"}}).value();
  expect_limit(limits::key_bytes, [&](auto n) { return table.upsert({{"note", text(n - 2)}}); });
  expect_limit(limits::key_bytes,
               [&](auto n) { return table.upsert({{"note", "k"}, {"city", text(n - 2)}}); });
  table.split_at({text(limits::key_bytes - 2)}).value();
  expect_limit(limits::name_bytes,
               [&](auto n) { return table.add_column({text(n), Type::date()}); });
}

TEST_F(Limits, OfABatchWithItsEntries) {
  options.max_batch_bytes = 10000;
  const Table table = indexed_people(0);
  table.upsert({{"id", 1}, {"note", std::string(9900, 'x')}}).value();
  EXPECT_TRUE(fails(table.upsert({{"id", 2}, {"city", std::string(5000, 'x')}}),
                    ErrorCode::limit_exceeded, "max_batch_bytes"));
  EXPECT_EQ(ids_of(table.scan()), Ids{1});
}

TEST_F(Limits, OfTheOldRowsOfABatchWhichALoadKeepsTo) {
  options.max_batch_bytes = 10000;
  const Table table = indexed_people(0);
  Batch erase_all;
  Loader loader = table.loader({"id", "age"}).value();
  for (int id = 0; id < 10; ++id) {
    table.upsert({{"id", id}, {"note", std::string(4000, 'x')}}).value();
    erase_all.erase(table, {id});
    loader.add(Key{id, 7}).value();
  }
  EXPECT_TRUE(fails(store().write(erase_all), ErrorCode::limit_exceeded, "max_batch_bytes"));
  EXPECT_EQ(loader.finish().value().rows, 10);
  EXPECT_EQ(ids_of(table.scan()).size(), 10);
  for (const Row& row : table.scan().value()) EXPECT_EQ(row["age"], Value(7));
}

TEST_F(Limits, OfOneRowsSearchEntries) {
  const Table table = store().create_table(people()).value();
  table
      .create_index(
          {.name = "words", .key = {"city"}, .include = {"note"}, .kind = IndexKind::search})
      .value();
  const auto with_words = [&](std::size_t count) {
    std::string words;
    while (count > 0) words += " w" + std::to_string(count--);
    return table.upsert({{"id", 1}, {"city", words}, {"note", std::string(1 << 20, 'x')}});
  };
  EXPECT_TRUE(fails(with_words(100000), ErrorCode::limit_exceeded, "its entries"));
  EXPECT_TRUE(with_words(3).ok());
}

TEST_F(Limits, OfATablesShape) {
  int tables = 0;
  const auto table_of = [&](std::size_t columns, std::size_t key_parts, std::size_t buckets,
                            std::size_t regions) {
    TableSpec spec{.name = "t" + std::to_string(++tables),
                   .salt_buckets = static_cast<std::uint32_t>(buckets)};
    while (spec.columns.size() < columns)
      spec.columns.push_back({"c" + std::to_string(spec.columns.size()), Type::bigint()});
    while (spec.key.size() < key_parts) spec.key.emplace_back(spec.columns[spec.key.size()].name);
    std::vector<Key> points;
    while (points.size() + 1 < regions) points.push_back({points.size()});
    return store().create_table(spec, points);
  };
  expect_limit(limits::columns, [&](auto n) { return table_of(n, 1, 0, 1); });
  expect_limit(limits::key_parts, [&](auto n) { return table_of(100, n, 0, 1); });
  expect_limit(limits::salt_buckets, [&](auto n) { return table_of(1, 1, n, 1); });
  expect_limit(limits::regions, [&](auto n) { return table_of(1, 1, 0, n); });
  EXPECT_TRUE(fails(store().tables().back().split_at({-1}), ErrorCode::limit_exceeded, "regions"));

  const Table table = indexed_people(1);
  for (std::size_t i = 1; i < limits::indexes; ++i)
    table.create_index({"i" + std::to_string(i), {"age"}}).value();
  EXPECT_TRUE(fails(table.create_index({"more", {"age"}}), ErrorCode::limit_exceeded, "indexes"));
}

}  // namespace
}  // namespace regiondb::test
