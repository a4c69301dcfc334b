#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sort/sorter.h"
#include "query/execute/row_source.h"

namespace regiondb::query {

/// How some rows are to be found again: by equalities between each key and its probe.
struct Keying {
  /// On the rows that are kept.
  Nodes keys{};
  /// On whatever seeks them.
  Nodes probes{};
  /// The positions that are kept.
  std::vector<std::size_t> columns{};
};

/// The table of a hash join. It holds rows in the order of their keys' hashes, in blocks. Those
/// that do not fit the statement's memory lie in a file, so a probe reads at most a few, and the
/// probing side need never be stored or lose its order.
class RowTable {
 public:
  RowTable(RowSource& rows, const Keying& keying, Context& context);
  RowTable(const RowTable&) = delete;
  RowTable& operator=(const RowTable&) = delete;
  ~RowTable() { context_.held_bytes -= held_bytes_; }

  class Reader {
   public:
    /// Gives all rows.
    explicit Reader(const RowTable& table) : table_(table) {}
    /// Gives those whose keys may equal the probes. The caller checks whether they do.
    Reader(const RowTable& table, const engine::Inputs& inputs);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() = default;

    /// Sets the kept columns of `row`, and gives the row's number; empty at the end.
    std::optional<std::uint64_t> next(std::span<Value> row);

   private:
    const RowTable& table_;
    std::uint64_t least_hash_ = 0;
    std::uint64_t most_hash_ = UINT64_MAX;
    std::size_t next_block_ = 0;
    std::string buffer_;
    std::string_view rest_;
  };

  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  struct Block {
    std::uint64_t last_hash;
    /// Counted through the held bytes and on into the file.
    std::uint64_t end;
  };

  /// Empty if one of them is NULL.
  [[nodiscard]] std::optional<std::uint64_t> hash_of(const Nodes& values,
                                                     const engine::Inputs& inputs) const;
  void pack(engine::Sorter& sorter, std::uint64_t total_bytes);
  std::string_view block(std::size_t number, std::string& buffer) const;

  const Keying& keying_;
  Context& context_;
  std::uint64_t size_ = 0;
  std::vector<Block> blocks_;
  std::string held_;
  std::size_t held_bytes_ = 0;
  /// Its blocks end with checksums.
  std::unique_ptr<engine::ScratchFile> file_;
};

}  // namespace regiondb::query
