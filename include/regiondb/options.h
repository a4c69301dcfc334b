#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/result.h"
#include "regiondb/value.h"

// Later releases may add fields at the end of each struct.

namespace regiondb {

/// A split, merge or index build that has ended.
struct Event {
  enum class Kind : std::uint8_t { split, merge, build };

  Kind kind = Kind::split;
  std::string table{};
  /// The index that was built.
  std::string index{};
  /// The boundaries that a split made, or the one that a merge removed.
  std::vector<Key> boundaries{};
  std::chrono::nanoseconds duration{};
  std::uint64_t bytes_written = 0;
  /// Set if it was abandoned.
  std::optional<Error> error{};
};

struct StoreOptions {
  /// Makes the store if its directory is missing or empty.
  bool create_if_missing = true;
  /// An acknowledged write survives a power cut. Without it, it survives the process's death, and
  /// a power cut loses only the latest whole batches.
  bool sync = true;
  /// RocksDB's block cache.
  std::uint64_t cache_bytes = std::uint64_t{64} << 20;
  /// All of RocksDB's write buffers together. What they leave idle, up to twice `cache_bytes`,
  /// caches rows and entries.
  std::uint64_t write_buffer_bytes = std::uint64_t{128} << 20;
  /// All filters together. Without them, a local index is sought in every region.
  std::uint64_t filter_bytes = std::uint64_t{64} << 20;
  /// What one sort holds before it spills to disk: in a query, a load, a build or a verification.
  std::uint64_t sort_bytes = std::uint64_t{64} << 20;
  /// What one rewrite's record of concurrent changes holds before it spills to disk.
  std::uint64_t capture_bytes = std::uint64_t{16} << 20;
  /// The most that one batch, statement or transaction may write, entries included. The old rows
  /// that it changes may not be more either.
  std::uint64_t max_batch_bytes = std::uint64_t{256} << 20;
  /// The most rows that a query may return; 0 for no limit. More is an error, never a cut.
  std::uint64_t max_result_rows = 0;
  /// A write that makes the feed larger than this, before compression, trims its oldest batches,
  /// whether or not they have been read; 0 for no limit. The newest batch always stays.
  std::uint64_t max_feed_bytes = std::uint64_t{1} << 30;
  /// Applied over regiondb's own settings, such as "compression=kZSTD;max_background_jobs=4".
  /// Settings that could lose or corrupt data are refused.
  std::string rocksdb{};
  /// Called on the thread that did the work, perhaps several at once, with no lock held. It may
  /// read and write rows, but must not wait for background work or own a handle to the store.
  /// It does not hear of work that closing cancels, but a call may still be under way, so see that
  /// it has finished with a handle before you destroy that. Exceptions from it are ignored.
  std::function<void(const Event&)> listener{};
  /// Opens an existing store beside other read-only openers, and writes nothing to its directory.
  /// No writer may have it open meanwhile. Calls that would change it fail with `refused`.
  bool read_only = false;
  /// The most that one transaction may hold of the keys and ranges that it has read.
  std::uint64_t read_set_bytes = std::uint64_t{64} << 20;
  /// The keys that were written while transactions are open. Past this, the oldest transaction
  /// cannot commit.
  std::uint64_t conflict_log_bytes = std::uint64_t{64} << 20;
  /// For tests and simulations: the time by which rows are stamped and expire, in place of the
  /// system's. Any thread may call it, and it must not use the store.
  std::function<Timestamp()> clock{};
  /// A file to which sessions append their statements, as a trace for `regiondb simulate`. If a
  /// write to it fails, the recording ends, statements go on, and `Store::close` reports it.
  std::filesystem::path trace{};
  /// Past `read_set_bytes` a transaction does not fail, but depends on all rows of the tables that
  /// it reads: if it writes, any other writer to them is a conflict.
  bool widen_read_sets = false;

  /// Sets a field from text, as the program's `--set` does. Sizes may end in KB, MB or GB.
  Result<void> set(std::string_view name, std::string_view value);
};

struct WriteOptions {
  /// Overrides `StoreOptions::sync`.
  std::optional<bool> sync{};
};

struct TransactionOptions {
  /// It refuses writes, has no limit on its reads, and costs writers nothing.
  bool read_only = false;
  /// Overrides `StoreOptions::sync`.
  std::optional<bool> sync{};
};

struct TransactOptions {
  /// Overrides `StoreOptions::sync`.
  std::optional<bool> sync{};
  /// The conflict of the last try is the error.
  int max_tries = 100;
  /// After three conflicts, or past `read_set_bytes`, other writers to the tables used wait while
  /// the work runs, so it never fails in either way. It must write only through its transaction.
  bool may_block_writers = false;
};

/// For calls that can take long.
struct JobOptions {
  /// Once a stop is requested, the call soon fails with `cancelled`.
  std::stop_token stop{};
  /// Hears of the part done, from 0 to 1, on the calling thread. It must not use the store.
  std::function<void(double)> progress{};
};

struct BuildOptions {
  /// Returns at once and builds in the background. A failure then leaves the index disabled.
  bool async = false;
  JobOptions job{};
};

struct CompactOptions {
  /// The default is all.
  std::string table{};
  JobOptions job{};
};

struct VerifyOptions {
  /// Rebuilds each index that is wrong and removes stray keys, while reads and writes go on, as
  /// `Table::rebuild_index` does. An index is left as it is if a row would make its rebuild fail.
  bool repair = false;
  JobOptions job{};
};

}  // namespace regiondb
