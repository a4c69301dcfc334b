#include "tests/faults/driver/churn.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/failure.h"

namespace regiondb::test {

using namespace std::chrono_literals;

void Ledger::start_from(const Progress& progress) {
  for (int writer = 0; writer < writer_count; ++writer) {
    writers_.at(writer).durable = writers_.at(writer).acknowledged = progress.at(writer);
  }
}

Result<void> Ledger::write(const Store& store, int writer, bool sync) {
  Writer& told = writers_.at(writer);
  Result<void> outcome = write_batch(store, writer, told.acknowledged + 1, sync);
  if (outcome.ok()) ++told.acknowledged;
  if (outcome.ok() && sync) told.durable = told.acknowledged.load();
  return outcome;
}

Promise Ledger::promise(bool power_is_cut, const std::function<void()>& crash) const {
  Promise promise;
  std::ranges::transform(writers_, promise.at_least.begin(), [&](const Writer& told) {
    return (power_is_cut ? told.durable : told.acknowledged).load();
  });
  crash();
  std::ranges::transform(writers_, promise.at_most.begin(),
                         [](const Writer& told) { return told.acknowledged + 1; });
  return promise;
}

Churn::Churn(Store store, Ledger& ledger, std::uint64_t seed, Pace pace)
    : store_(std::move(store)), items_(store_.table("items").value()) {
  Random seeds(seed);
  for (int writer = 0; writer < writer_count; ++writer) {
    repeat(seeds(), 4ms, [this, &ledger, writer](Random& random) {
      ledger.write(store_, writer, store_.options().sync || random() % 32 == 0).value();
    });
  }
  repeat(seeds(), pace.between_reshapes, [this](Random& random) { reshape(random); });
  repeat(seeds(), pace.between_builds, [this](Random& random) { maintain(random); });
}

std::optional<Error> Churn::first_error() {
  const std::scoped_lock lock(mutex_);
  return error_;
}

std::optional<Error> Churn::stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  return first_error();
}

void Churn::repeat(std::uint64_t seed, std::chrono::microseconds longest_rest,
                   const std::function<void(Random&)>& step) {
  threads_.emplace_back([=, this](const std::stop_token& stop) {
    const Result<void> outcome = engine::guarded([&] {
      for (Random random(seed); !stop.stop_requested();) {
        step(random);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % longest_rest.count()));
      }
    });
    const std::scoped_lock lock(mutex_);
    if (!outcome.ok() && !error_) error_ = outcome.error();
  });
}

void Churn::reshape(Random& random) const {
  const std::vector<RegionInfo> regions = items_.regions().value();
  const Key point = {random() % item_count};
  if (regions.size() > 1 + random() % 8) {
    items_.merge_at(regions[1 + random() % (regions.size() - 1)].start).value();
  } else if (std::ranges::count(regions, point, &RegionInfo::start) == 0) {
    items_.split_at(point).value();
  }
}

void Churn::maintain(Random& random) const {
  const IndexSpec& index = extra_indexes()[random() % extra_indexes().size()];
  if (random() % 4 == 0) {
    store_.flush().value();
  } else if (items_.schema().value()->find_index(index.name) == nullptr) {
    items_.create_index(index).value();
  } else {
    items_.drop_index(index.name).value();
  }
}

}  // namespace regiondb::test
