#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace regiondb::region {

struct EntryChange {
  std::uint64_t index_id = 0;
  std::string key{};
  /// Empty for a delete.
  std::optional<std::string> value{};
};

/// Hears what commits do to some rows of a table. Many writers call it at once.
class CommitListener {
 public:
  virtual ~CommitListener() = default;

  [[nodiscard]] virtual bool covers(std::string_view place) const = 0;
  /// Whether it wants those rows' entries in an index, even where they are not stored.
  [[nodiscard]] virtual bool follows(std::uint64_t index_id) const = 0;

  /// A writer calls these after its commit and before it unlocks its rows. The write stands
  /// whatever happens here.
  virtual void record(const EntryChange& change) noexcept = 0;
  virtual void resize(std::string_view place, std::int64_t by_bytes) const noexcept = 0;
};

}  // namespace regiondb::region
