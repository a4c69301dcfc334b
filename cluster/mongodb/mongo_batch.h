#pragma once

#include <map>
#include <optional>
#include <string>

#include "cluster/mongodb/erasures.h"
#include "engine/failure.h"

namespace regiondb::cluster {

struct MongoBatch final : engine::BatchBody {
  /// A document holds 16 MB.
  static constexpr std::size_t most_value_bytes = std::size_t{15} << 20;
  /// More would seldom be written in the time that MongoDB gives a transaction.
  static constexpr std::size_t most_keys = 100'000;

  void put(Family family, std::string_view key, std::string_view value) override {
    if (value.size() > most_value_bytes)
      engine::fail(ErrorCode::limit_exceeded,
                   "on a cluster, a row or an entry may have at most 15 MB");
    set(id_of(family, key), std::string(value));
  }
  void erase(Family family, std::string_view key) override { set(id_of(family, key), {}); }
  void erase(const KeyRange& range) override {
    set(Erasures::id_of(IdRange::of(range)), "");
    has_erasures = true;
  }
  void clear() override { *this = {}; }
  [[nodiscard]] bool empty() const override { return values.empty(); }
  [[nodiscard]] std::size_t bytes() const override { return size; }

  void set(std::string id, std::optional<std::string> value) {
    size += id.size() / 2 + (value ? value->size() : 0);
    values[std::move(id)] = std::move(value);
    if (values.size() <= most_keys) return;
    engine::fail(ErrorCode::limit_exceeded,
                 "on a cluster, a commit may write at most {} rows and entries; write fewer rows "
                 "at a time, as with LIMIT",
                 most_keys);
  }

  /// By id. Empty for a delete.
  std::map<std::string, std::optional<std::string>> values;
  std::size_t size = 0;
  bool has_erasures = false;
};

}  // namespace regiondb::cluster
