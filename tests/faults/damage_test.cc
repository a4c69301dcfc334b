// Damage to the files of a closed store, and wrong entries planted beneath an open one.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "engine/storage/iterator.h"
#include "index/prefixes.h"
#include "region/api/handles.h"
#include "tests/faults/driver/churn.h"
#include "tests/faults/starting_points.h"

namespace regiondb::test {
namespace {

using engine::Family;

/// Its files come from compactions, flushes and ingestions, and hold range deletes.
const DiskImage& varied_store() {
  static const DiskImage image = [] {
    FaultyDisk disk(filled_store());
    {
      const Store store = disk.open(file_budgets()).value();
      store.table("items").value().split_at({item_count / 2}).value();
      write_batch(store, 0, filled_progress[0] + 1, true).value();
    }
    return read_image(disk.path());
  }();
  return image;
}

/// Reads all of a store whose file `name` has been harmed. Returns whether that gave an error.
bool harm_is_reported(const DiskImage& files, const std::string& name) {
  FaultyDisk disk(files);
  Progress written = filled_progress;
  ++written[0];
  const Result<void> read =
      engine::guarded([&] { check_store(disk.open().value(), {written, written}); });
  if (read.ok()) return false;
  if (read.error().message.find(name) == std::string::npos) read.value();

  // Nothing has been thrown away, so a copy of the one file mends the store.
  DiskImage mended = read_image(disk.path());
  mended[name] = varied_store().at(name);
  FaultyDisk mended_disk(mended);
  check_store(mended_disk.open().value(), {written, written});
  return true;
}

bool holds_data(std::string_view name) {
  return name.ends_with(".sst") || name.starts_with("MANIFEST") || name == "CURRENT";
}

TEST(Damage, AMissingFileIsNamed) {
  for (const auto& [name, bytes] : varied_store()) {
    DiskImage files = varied_store();
    files.erase(name);
    EXPECT_NO_THROW(EXPECT_EQ(harm_is_reported(files, name), holds_data(name) || name == "REGIONDB")
                    << name)
        << name;
  }
}

TEST(Damage, AFileCutShortIsNamed) {
  for (const auto& [name, bytes] : varied_store()) {
    if (!holds_data(name)) continue;
    DiskImage files = varied_store();
    files[name].pop_back();
    EXPECT_NO_THROW(EXPECT_TRUE(harm_is_reported(files, name)) << name) << name;
  }
}

/// RocksDB by itself would open the state before that record, and delete the later files.
TEST(Damage, AManifestRecordThatSeemsToRunPastTheEndIsNamed) {
  DiskImage files = varied_store();
  const std::string name = files.lower_bound("MANIFEST")->first;
  const std::string whole = files[name];
  // A record is a checksum of 4 bytes, a length of 2, a kind, and its contents.
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(whole.at(at)); };
  for (std::size_t at = 0; at < whole.size(); at += 7 + byte(at + 4) + 256 * byte(at + 5)) {
    files[name] = whole;
    files[name][at + 5] ^= 0x40;
    EXPECT_TRUE(harm_is_reported(files, name)) << at;
  }
}

TEST(Damage, AMissingLogIsNamedIfTheStoreWasNotClosed) {
  FaultyDisk disk(filled_store());
  const Store store = disk.open().value();
  write_batch(store, 0, filled_progress[0] + 1, true).value();
  DiskImage files = disk.image(Crash::kill);
  std::erase_if(files, [](const auto& file) { return file.first.ends_with(".log"); });
  FaultyDisk without_log(files);
  const Result<Store> opened = without_log.open();
  ASSERT_FALSE(opened.ok());
  EXPECT_NE(opened.error().message.find("*.log"), std::string::npos) << opened.error().message;
}

/// Some bytes are never read: those of dead entries, of padding, and of RocksDB's notes.
TEST(Damage, AFlippedByteIsNamedOrHarmless) {
  std::mt19937_64 random(setting("SEED", 0));
  int flips = 0;
  int reported = 0;
  for (const auto& [name, bytes] : varied_store()) {
    const std::uint64_t wanted = holds_data(name) ? setting("FLIPS", 5) : 1;
    const std::size_t stride = bytes.size() / wanted + 1;
    for (std::size_t offset = random() % stride; offset < bytes.size(); offset += stride, ++flips) {
      DiskImage files = varied_store();
      const int mask = 1 << random() % 8;
      files[name][offset] = static_cast<char>(bytes[offset] ^ mask);
      EXPECT_NO_THROW(reported += harm_is_reported(files, name) ? 1 : 0)
          << name << ", byte " << offset << " of " << bytes.size() << ", mask " << mask;
    }
  }
  EXPECT_GT(reported, flips / 2);
  fmt::print("{} flipped bytes: {} reported\n", flips, reported);
}

/// Left to itself, RocksDB 7.8 drops the error of a scan that passes from one file to the next.
TEST(Damage, TheFirstBlockOfEachFileOfALevelIsNamed) {
  StoreOptions small_files = small_budgets();
  small_files.rocksdb += ";target_file_size_base=1024;compression=kNoCompression";
  FaultyDisk whole(filled_store());
  {
    const Store store = whole.open(small_files).value();
    write_batch(store, 0, filled_progress[0] + 1, true).value();
    store.compact().value();
  }
  const DiskImage sound = read_image(whole.path());
  const auto expected = read_rows(whole.open().value().table("items").value());

  int refused = 0;
  for (const auto& [name, bytes] : sound) {
    if (!name.ends_with(".sst")) continue;
    SCOPED_TRACE(name);
    DiskImage files = sound;
    files[name][10] ^= 1;
    FaultyDisk disk(files);
    const auto names_it = [&, &name = name](const auto& outcome) {
      return !outcome.ok() && outcome.error().message.find(name) != std::string::npos;
    };
    const Result<Store> store = disk.open();
    if (names_it(store)) continue;
    EXPECT_TRUE(names_it(store.value().verify()));
    for (const std::string index : {"", "by_city", "by_note"}) {
      const auto rows =
          engine::guarded([&] { return read_rows(store.value().table("items").value(), index); });
      if (names_it(rows)) {
        ++refused;
      } else {
        EXPECT_EQ(rows.value().size(), expected.size()) << index;
      }
    }
    EXPECT_TRUE(names_it(store.value().compact()));
  }
  EXPECT_GT(refused, 10);
}

struct Plant {
  enum Kind : std::uint8_t { missing, stale, misplaced, miscovered, stray };
  Kind kind;
  std::string index;
  std::string problem;
};

void plant(const Store& store, const Plant& what) {
  region::Core& core = *region::Handles::core_of(store);
  const region::View view = core.catalog.view();
  const region::TableState& table = view.tables->at("items");
  const region::Index& index = table.index_named(what.index);
  const std::vector<engine::KeyRange> ranges = table.entries_of(index);
  const Family family = ranges.front().family;
  engine::Iterator entry(core.storage, view.read(), ranges.front());
  const std::string key(entry.key());
  const std::string value(entry.value());
  const std::string rest = key.substr(ranges.front().begin.size());

  engine::Storage::Batch batch(core.storage);
  if (what.kind == Plant::missing || what.kind == Plant::misplaced) batch.erase(family, key);
  if (what.kind == Plant::misplaced) {
    // Under another region or, if global, under the same index of the other table.
    const region::TableState& other = view.tables->at("loaded");
    const auto place = ranges.size() > 1 ? ranges : other.entries_of(other.index_named(what.index));
    batch.put(family, place.back().begin + rest, value);
  }
  if (what.kind == Plant::stale) {
    const std::vector<Value> old_row = {item_count + 1, "gone", "gone", -1};
    std::string row_key;
    table.layout->make_row_key(old_row, row_key);
    index::Entries entries;
    index.layout->compute(old_row, {}, table.layout->primary_key_of(row_key), entries);
    batch.put(family, ranges.back().begin + entries.all().front().key, entries.all().front().value);
  }
  if (what.kind == Plant::miscovered) batch.put(family, key, std::string(1, '\0'));
  if (what.kind == Plant::stray) {
    const std::uint64_t unused_id = core.catalog.new_id();
    const std::string region = index::region_prefix(table.layout->id(), "", unused_id);
    batch.put(family,
              index.layout->is_global() ? index::index_prefix(unused_id, "") + rest
                                        : index::index_prefix(index.id(), region) + rest,
              value);
  }
  core.storage.write(batch, /*sync=*/false);
}

void plant_and_mend(const Store& store) {
  for (const std::string index : {"by_city", "by_note"}) {
    for (const Plant& what : {Plant{Plant::missing, index, "missing entry"},
                              Plant{Plant::stale, index, "entry that no row"},
                              Plant{Plant::misplaced, index, "entry that no row"},
                              Plant{Plant::miscovered, index, "wrong included columns"},
                              Plant{Plant::stray, index, "stray key"}}) {
      SCOPED_TRACE(fmt::format("{} in {}", what.problem, index));
      plant(store, what);
      const VerifyReport found = store.verify().value();
      EXPECT_FALSE(found.sound());
      EXPECT_EQ(found.problem_count, what.kind == Plant::misplaced ? 2 : 1);
      EXPECT_TRUE(std::ranges::any_of(found.problems, [&](const std::string& problem) {
        return problem.find(what.problem) != std::string::npos &&
               (what.kind == Plant::stray || problem.find(index) != std::string::npos);
      })) << testing::PrintToString(found.problems);

      const VerifyReport mended = store.verify({.repair = true}).value();
      EXPECT_TRUE(mended.sound());
      EXPECT_FALSE(mended.repairs.empty());
      check_rows(store);
    }
  }
}

TEST(Verify, FindsAndMendsPlantedEntries) {
  FaultyDisk disk(filled_store());
  const Store store = disk.open(small_budgets()).value();
  plant_and_mend(store);
  check_store(store, filled_promise);
}

TEST(VerifyAmidThreads, MendsPlantedEntries) {
  FaultyDisk disk(filled_store());
  const Store store = disk.open(small_budgets()).value();
  Ledger ledger;
  ledger.start_from(filled_progress);
  for (int round = 0; round < 3; ++round) {
    for (const std::string index : {"by_city", "by_note"}) {
      for (const Plant::Kind kind :
           {Plant::stray, Plant::stale, Plant::miscovered, Plant::misplaced}) {
        plant(store, {kind, index, ""});
      }
    }
    Churn churn(store, ledger, round);
    const VerifyReport report = store.verify({.repair = true}).value();
    EXPECT_GT(report.problem_count, 0);
    EXPECT_TRUE(report.sound());
    if (const auto error = churn.stop()) FAIL() << error->message;
    check_store(store, ledger.promise(false));
  }
}

}  // namespace
}  // namespace regiondb::test
