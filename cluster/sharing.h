#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::cluster {

/// The entries whose changes writers record, in the commits that make them, for a rewrite.
struct JournalScope {
  /// 0 for none.
  std::uint64_t id = 0;
  /// Ascending.
  std::vector<std::uint64_t> region_ids{};
  std::vector<std::uint64_t> index_ids{};
};

/// What the processes must agree on about a table, besides its state.
struct Sharing {
  /// The catalog's version at which that state was last changed.
  std::uint64_t revision = 0;
  /// How often its gate has been opened.
  std::uint64_t epoch = 0;
  JournalScope journal{};

  [[nodiscard]] std::string encode() const;
  static Sharing decode(std::string_view record);
};

}  // namespace regiondb::cluster
