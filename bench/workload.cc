#include "bench/workload.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace regiondb::bench {
namespace {

constexpr std::size_t text_bytes = std::size_t{4} << 20;
constexpr std::uint64_t vocabulary_words = 10'000;

/// Bodies are cut from this.
const std::string& common_text() {
  static const std::string text = [] {
    std::string words;
    for (std::uint64_t number = 0; words.size() < text_bytes; ++number) {
      std::uint64_t bits = scatter(skewed_below(vocabulary_words, scatter(number)));
      for (std::uint64_t letters = 3 + bits % 7; letters > 0; --letters) {
        words += static_cast<char>('a' + (bits /= 26) % 26);
      }
      words += ' ';
    }
    return words + words;
  }();
  return text;
}

}  // namespace

Digest Digest::of(const Record& record) {
  if (record.values[0] % 2 != 0) return {};
  std::uint64_t sum = std::hash<std::string_view>()(record.body) + record.id;
  for (const std::int64_t value : record.values) sum = 31 * sum + value;
  return {1, sum};
}

Digest Digest::of_entry(std::int64_t id, std::int64_t value) {
  if (value % 2 != 0) return {};
  return {1, 31 * static_cast<std::uint64_t>(id) + value};
}

std::uint64_t scatter(std::uint64_t number) {
  // SplitMix64.
  number += 0x9e3779b97f4a7c15;
  number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9;
  number = (number ^ (number >> 27)) * 0x94d049bb133111eb;
  return number ^ (number >> 31);
}

std::uint64_t skewed_below(std::uint64_t count, std::uint64_t bits) {
  const double share = std::ldexp(static_cast<double>(bits >> 11), -53);
  return (static_cast<std::uint64_t>(std::pow(count + 1, share)) - 1) % count;
}

Record Workload::record(std::uint64_t number) const {
  std::uint64_t bits = scatter(number);
  Record record{static_cast<std::int64_t>(time_ordered ? number : bits)};
  for (std::size_t column = 0; column < value_columns(); ++column) {
    record.values[column] = static_cast<std::int64_t>(bits = scatter(bits));
  }
  record.values[0] &= ~std::int64_t{1};
  const std::string_view text = common_text();
  const std::size_t start = text.find(' ', scatter(bits) % text_bytes) + 1;
  record.body = text.substr(start, row_bytes - number_bytes());
  return record;
}

Record Workload::guest(std::uint64_t number) const {
  Record extra = record(rows + number);
  extra.values[0] |= 1;
  return extra;
}

std::int64_t Workload::boundary(std::uint64_t piece, std::uint64_t pieces) const {
  if (time_ordered) return static_cast<std::int64_t>(rows * piece / pieces);
  const std::uint64_t width = std::numeric_limits<std::uint64_t>::max() / pieces;
  return static_cast<std::int64_t>(width * piece + (std::uint64_t{1} << 63));
}

Model::Model(const Workload& workload) {
  entries_.reserve(workload.rows);
  for (std::uint64_t number = 0; number < workload.rows; ++number) {
    const Record record = workload.record(number);
    entries_.push_back({record.values[0], record.id, Digest::of(record).sum});
  }
  std::ranges::sort(entries_, {}, &Entry::value);
}

Question Model::ask(std::uint64_t bits, std::size_t count) const {
  const auto found = std::span(entries_).subspan(bits % (entries_.size() - count + 1), count);
  Question question{found.front().value, found.back().value};
  for (const Entry& entry : found) {
    question.rows += {1, entry.row_sum};
    question.entries += Digest::of_entry(entry.id, entry.value);
  }
  return question;
}

}  // namespace regiondb::bench
