#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace regiondb::bench {

inline constexpr std::size_t most_indexes = 10;

/// A row of the table `t(id, c0, c1, ..., body)`. Index N is on column cN.
struct Record {
  std::int64_t id = 0;
  /// Zero past the table's columns.
  std::array<std::int64_t, most_indexes> values{};
  std::string_view body{};
};

/// Stands for a list of rows, in their order, so that answers can be compared without keeping them.
struct Digest {
  std::uint64_t rows = 0;
  std::uint64_t sum = 0;

  static Digest of(const Record& record);
  static Digest of_entry(std::int64_t id, std::int64_t value);
  void operator+=(Digest other) {
    if (other.rows == 0) return;
    rows += other.rows;
    sum = 31 * sum + other.sum;
  }
  bool operator==(const Digest&) const = default;
};

/// Scatters numbers; no two give the same result.
std::uint64_t scatter(std::uint64_t number);
/// Turns random bits into a number below `count`, by Zipf's law.
std::uint64_t skewed_below(std::uint64_t count, std::uint64_t bits);

/// Rows as a function of their number. Indexed values are random and unique; a body is words.
struct Workload {
  std::uint64_t rows = 0;
  /// Eight for each number, and the body.
  std::uint64_t row_bytes = 0;
  std::size_t indexes = 0;
  bool time_ordered = false;

  [[nodiscard]] std::size_t value_columns() const { return indexes < 3 ? 3 : indexes; }
  [[nodiscard]] std::uint64_t number_bytes() const { return 8 * (1 + value_columns()); }
  [[nodiscard]] double bytes() const { return static_cast<double>(rows * row_bytes); }
  [[nodiscard]] Record record(std::uint64_t number) const;
  /// A further row, which digests leave out. Only these have an odd c0.
  [[nodiscard]] Record guest(std::uint64_t number) const;
  /// The id at which that one of so many even pieces starts.
  [[nodiscard]] std::int64_t boundary(std::uint64_t piece, std::uint64_t pieces) const;
};

/// A range of column c0, and the rows that every engine must find in it.
struct Question {
  std::int64_t min = 0;
  std::int64_t max = 0;
  Digest rows{};
  Digest entries{};
};

/// The first index, worked out without any engine.
class Model {
 public:
  explicit Model(const Workload& workload);
  /// About `count` neighbouring rows, chosen by random bits.
  [[nodiscard]] Question ask(std::uint64_t bits, std::size_t count) const;

 private:
  struct Entry {
    std::int64_t value;
    std::int64_t id;
    std::uint64_t row_sum;
  };
  std::vector<Entry> entries_;
};

}  // namespace regiondb::bench
