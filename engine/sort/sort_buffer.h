#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sort/record.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {

/// Sorts in memory: add, `sort`, then read. Equal keys stay in the order added.
class SortBuffer {
 public:
  explicit SortBuffer(std::size_t memory_bytes);

  /// An empty buffer has room for any record.
  [[nodiscard]] bool has_room(Record record) const;
  void add(Record record);
  void sort();
  /// Valid as long as the buffer; empty at the end.
  std::optional<Record> next();

 private:
  using Entry = UInt128;
  /// Entries whose keys agree in their first `depth` bytes.
  struct Group {
    std::span<Entry> entries;
    std::size_t depth = 0;
  };

  [[nodiscard]] std::string_view bytes_at(Entry entry) const;
  [[nodiscard]] std::string_view key_from(Entry entry, std::size_t depth) const;
  [[nodiscard]] std::size_t shared_bytes(Group group) const;
  void sort_group(Group group, std::vector<Group>& unsorted) const;

  std::size_t memory_bytes_;
  std::string records_;
  std::size_t count_ = 0;
  std::vector<Entry> entries_;
  std::size_t read_count_ = 0;
};

}  // namespace regiondb::engine
