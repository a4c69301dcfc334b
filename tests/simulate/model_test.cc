// A sound store never shows the model a wrong answer, so these tests make some up.

#include "cli/simulate/model.h"

#include <gtest/gtest.h>

#include <functional>
#include <memory>

namespace regiondb::cli::simulate {
namespace {

/// The model of the thread that owns the even ids. Row 10 is at version 2, and row 20 is gone.
class SimulationModel : public testing::Test {
 protected:
  SimulationModel() {
    model.put(10, 1);
    model.put(10, 2);
    model.put(20, 3);
    model.erase(20);
  }

  Row row(std::uint64_t id, std::uint64_t version) const {
    Row made(std::make_shared<const std::vector<Column>>(model.maker().table().columns));
    for (const Field& field : model.maker().row(id, version)) made[field.column] = field.value;
    return made;
  }

  /// What is said of `answer` to a lookup of the tag that a row has at a version.
  std::string lookup(std::uint64_t id, std::uint64_t version,
                     const std::vector<Row>& answer) const {
    return fault([&] { model.check_lookup(1, model.maker().tag(id, version, 1), answer); });
  }

  std::string get(std::uint64_t id, const std::optional<Row>& answer) const {
    return fault([&] { model.check_get(id, answer ? &*answer : nullptr); });
  }

  static std::string fault(const std::function<void()>& check) {
    try {
      check();
      return "";
    } catch (const Exception& mismatch) {
      const std::string& message = mismatch.error().message;
      return message.substr(message.find(": ") + 2);
    }
  }

  Settings settings{.threads = 2, .indexes = 2};
  Model model{settings, 0};
};

TEST_F(SimulationModel, AcceptsRightAnswers) {
  EXPECT_EQ(lookup(10, 2, {row(10, 2)}), "");
  EXPECT_EQ(lookup(10, 1, {}), "");
  EXPECT_EQ(lookup(20, 3, {}), "");
  EXPECT_EQ(get(10, row(10, 2)), "");
  EXPECT_EQ(get(20, std::nullopt), "");
}

TEST_F(SimulationModel, CatchesWhatIsMissing) {
  EXPECT_EQ(lookup(10, 2, {}), "row 10 is missing");
  EXPECT_EQ(get(10, std::nullopt), "row 10 is missing");
}

TEST_F(SimulationModel, CatchesWhatIsStale) {
  EXPECT_EQ(lookup(10, 1, {row(10, 2)}), "row 10 does not have that value");
  EXPECT_EQ(lookup(10, 1, {row(10, 1)}), "row 10 has version 1 instead of 2");
  EXPECT_EQ(lookup(20, 3, {row(20, 3)}), "row 20 should not exist");
  EXPECT_EQ(get(20, row(20, 3)), "row 20 should not exist");
}

TEST_F(SimulationModel, CatchesARowThatComesTwice) {
  EXPECT_EQ(lookup(10, 2, {row(10, 2), row(10, 2)}), "row 10 came twice");
}

TEST_F(SimulationModel, LetsAnotherThreadsRowComeAndGoButNotBeWrong) {
  EXPECT_EQ(lookup(11, 7, {row(11, 7)}), "");
  EXPECT_EQ(lookup(11, 7, {}), "");
  EXPECT_EQ(lookup(11, 7, {row(11, 8)}), "row 11 does not have that value");
  Row torn = row(11, 7);
  torn["payload"] = row(11, 8)["payload"];
  EXPECT_EQ(lookup(11, 7, {torn}), "row 11 has the wrong payload");
}

}  // namespace
}  // namespace regiondb::cli::simulate
