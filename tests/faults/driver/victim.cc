// fault_victim STORE TESTIMONY SEED: churns a store on the real file system until it is killed.

#include "tests/faults/driver/victim.h"

#include <chrono>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "region/api/hooks.h"

int main(int count, char** words) try {
  using namespace regiondb;
  const std::vector<std::string> arguments(words, words + count);
  const auto testimony = test::share_testimony(arguments.at(2));
  const std::uint64_t seed = std::stoull(arguments.at(3));
  StoreOptions options = seed % 4 < 2 ? test::small_budgets() : test::file_budgets();
  options.sync = seed % 2 == 0;
  const auto on_step = [&](region::Step step) {
    if (step <= region::Step::switched) testimony->rewriting = step != region::Step::switched;
  };

  const pid_t parent = getppid();
  test::Churn churn(region::open_with_hooks(arguments.at(1), options, {nullptr, on_step}).value(),
                    testimony->ledger, seed);
  testimony->opened = true;
  while (!churn.first_error() && getppid() == parent) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw Exception(churn.stop().value_or(Error{ErrorCode::cancelled, "the test is gone"}));
} catch (const std::exception& failure) {
  std::fprintf(stderr, "fault_victim: %s\n", failure.what());
  return 1;
}
