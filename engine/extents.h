#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/places.h"
#include "engine/storage/storage.h"

namespace regiondb::engine {

/// The id that stands in front of each of a table's places, in the keys of its rows. At first that
/// is the table's own. A truncation gives its places a new one, because an erased range of keys
/// must not be used again. Splits and merges leave it alone.
class Extents {
 public:
  /// Each lasts up to the next. The first starts at "".
  using IdsByStart = std::map<std::string, std::uint64_t, std::less<>>;

  explicit Extents(IdsByStart ids) : ids_(std::move(ids)) {}
  explicit Extents(std::uint64_t id) : ids_{{"", id}} {}

  [[nodiscard]] const IdsByStart& ids() const { return ids_; }
  [[nodiscard]] bool has(std::uint64_t id) const;
  [[nodiscard]] std::uint64_t id_at(std::string_view place) const;
  /// The extent that holds a place, and the one that holds those just below it.
  [[nodiscard]] Places around(std::string_view place) const;
  [[nodiscard]] Places below(std::string_view place) const;
  /// In the order of the places.
  [[nodiscard]] std::vector<KeyRange> rows_in(const Places& places) const;

  void assign(const Places& places, std::uint64_t id);

  bool operator==(const Extents&) const = default;

 private:
  [[nodiscard]] Places places_of(IdsByStart::const_iterator extent) const;

  IdsByStart ids_;
};

}  // namespace regiondb::engine
