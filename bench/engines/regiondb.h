#pragma once

#include "bench/engines/engine.h"
#include "regiondb/regiondb.h"

namespace regiondb::bench {

/// All but the second are local. A covering index includes the next value column.
enum class Style : std::uint8_t { local, global, covering, expression };

/// The choices that only regiondb has.
struct Design {
  Style style = Style::local;
  std::uint64_t regions = 1;
  std::uint64_t max_region_bytes = 0;
  /// A search index on the body, named `words`.
  bool search = false;
  bool change_feed = false;
  /// Clients use prepared statements, and not the typed API.
  bool sql = false;
  bool bulk_load = true;
  Retention retention{};
};

class Regiondb final : public Engine {
 public:
  explicit Regiondb(const Setup& setup, const Design& design = {});

  std::unique_ptr<Client> connect() override;
  void load() override;
  void settle() override;

  const Design design;
  const Store store;
  const Table table;
};

/// Of a whole row of the table.
Digest digest_of(const Row& row);

}  // namespace regiondb::bench
