// An observer that refuses writes, a listener that hears of splits, and an endpoint that sums.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

static void on_event(const Event& event) {
  if (event.kind != Event::Kind::split) return;
  std::cout << event.table << " was split at " << event.boundaries.front().front() << '\n';
}

static Result<void> refuse_overdrafts(const Row* /*before*/, const Row* after) {
  if (after == nullptr || (*after)["balance"].as<std::int64_t>() >= 0) return {};
  return Error{ErrorCode::refused, "account " + (*after)["id"].to_string() + " is overdrawn"};
}

static std::int64_t sum_of_balances(const RegionInfo& /*region*/, Cursor& rows) {
  std::int64_t sum = 0;
  for (const Row& row : rows) sum += row["balance"].as<std::int64_t>();
  return sum;
}

int main(int argc, char** argv) try {
  const Store store =
      Store::open(argc > 1 ? argv[1] : "observers.store", {.listener = on_event}).value();
  Session(store)
      .execute("CREATE TABLE accounts (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL)")
      .value();
  const Table accounts = store.table("accounts").value();

  accounts.add_observer("no overdrafts", refuse_overdrafts).value();
  for (int id = 1; id <= 4; ++id) accounts.insert({{"id", id}, {"balance", 10 * id}}).value();
  std::cout << accounts.upsert({{"id", 2}, {"balance", -5}}).error().message << '\n';

  accounts.split_at({3}).value();
  std::cout << "total " << accounts.reduce_regions(std::int64_t{0}, sum_of_balances).value()
            << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
