#include "engine/storage/iterator.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Repairs : public StoreTest {
 protected:
  /// Behind the store's back, overwrites the first key of a family with a value that is none.
  void spoil_first_of(engine::Family family) {
    close();
    engine::Storage storage(path(), options);
    engine::Storage::Batch batch(storage);
    batch.put(family, engine::Iterator(storage, {}, {family}).key(), "\xff");
    storage.write(batch, true);
  }
};

TEST_F(Repairs, AnIndexIsLeftWorkingIfADamagedRowWouldFailItsRebuild) {
  indexed_people(20);
  spoil_first_of(engine::Family::rows);
  const VerifyReport report = store().verify({.repair = true}).value();
  EXPECT_TRUE(report.problems.front().starts_with("damaged row"));
  EXPECT_FALSE(report.sound());
  EXPECT_EQ(ids_of(store().table("people").value().find("by_city", {"c3"})), (Ids{3, 13}));
  store().drop_table("people").value();
}

TEST_F(Repairs, AnIndexThatIsDisabledMeanwhileStaysDisabled) {
  indexed_people(20)
      .create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global})
      .value();
  spoil_first_of(engine::Family::local_index);
  spoil_first_of(engine::Family::global_index);
  const Table table = store().table("people").value();
  once_at(Step::captured, [&] { table.set_index_state("by_age", IndexState::disabled).value(); });
  const VerifyReport report = store().verify({.repair = true}).value();
  EXPECT_EQ(report.problem_count, 2);
  EXPECT_EQ(report.repairs, std::vector<std::string>{"rebuilt index by_city of table people"});
  EXPECT_TRUE(fails(table.scan({.index = "by_age"}), ErrorCode::refused, "DISABLED"));
}

}  // namespace
}  // namespace regiondb::test
