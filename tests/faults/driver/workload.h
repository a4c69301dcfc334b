#pragma once

// Writes whose outcome can be judged after any crash.
//
// Each writer owns some rows of the table `items`, spread over all regions. Its batch number N is a
// function of N alone: it replaces or erases a few of those rows, and stores N in the table
// `progress`. So a store says how far each writer came, and that fixes what every row must be.
// One of the writers uses transactions.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/store.h"

namespace regiondb::test {

inline constexpr int writer_count = 3;
inline constexpr int rows_per_writer = 60;
inline constexpr int item_count = writer_count * rows_per_writer;

/// For each writer, a number of batches.
using Progress = std::array<std::int64_t, writer_count>;

/// What a crash may leave: at least the batches acknowledged as durable, and at most those begun.
struct Promise {
  Progress at_least{};
  Progress at_most{};
};

/// Budgets so small that sorts and captures spill, and blocks so small that reads are many.
StoreOptions small_budgets();
/// The same, with write buffers so small that the workload's rewrites ingest files.
StoreOptions file_budgets();

/// Makes those that are missing of `items`, with three regions, `loaded` and `progress`. The first
/// two have the indexes by_city (local, covering), by_note (global, covering) and by_code (unique).
void create_tables(const Store& store);
/// Indexes that `items` can take besides: a local, a global and a unique one.
const std::vector<IndexSpec>& extra_indexes();

/// Numbers start at 1. Writing the latest batch again changes nothing.
Result<void> write_batch(const Store& store, int writer, std::int64_t number, bool sync);
/// Fills `loaded` with `item_count` rows.
Result<LoadReport> load_rows(const Store& store);

/// One line for each row, sorted, read through `index` or the primary key.
std::vector<std::string> read_rows(const Table& table, const std::string& index = "",
                                   const ReadOptions& options = {});

// These throw std::logic_error if the store is wrong, and Exception if it reports an error.

/// At one snapshot, the rows are those of whole batches in order, the load is whole or absent, and
/// each active index gives the same rows. Writers may be at work.
Progress check_rows(const Store& store);
/// Also keeps the promise, and verifies.
Progress check_store(const Store& store, const Promise& promise);
/// For a store that has just been opened. Also, each build ends well and nothing is left over.
Progress check_recovery(const Store& store, const std::filesystem::path& directory,
                        const Promise& promise);

/// The environment's REGIONDB_<name>, by which scripts/soak asks for the long forms.
std::uint64_t setting(std::string_view name, std::uint64_t otherwise);

}  // namespace regiondb::test
