#include "cli/files/values/spellings.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <queue>
#include <string>

namespace regiondb::cli {

void Spellings::add(const Value& value, std::string_view text, std::uint64_t line) {
  constexpr std::size_t fields_in_a_run = std::size_t{1} << 16;
  if (unsorted_.size() == fields_in_a_run) spill();
  const std::hash<std::string_view> hash;
  const bool zero = value.is<double>() && value.as<double>() == 0;  // A table has no -0.
  unsorted_.push_back({hash(zero ? "0" : value.to_string()), line, hash(text)});
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Spellings::find_two_of_one_value() {
  std::ranges::sort(unsorted_, std::greater());
  runs_.push_back({.ahead = std::move(unsorted_)});

  const auto later = [](const Run* a, const Run* b) { return a->ahead.back() > b->ahead.back(); };
  std::priority_queue<Run*, std::vector<Run*>, decltype(later)> merge(later);
  for (Run& run : runs_) {
    if (read_ahead(run)) merge.push(&run);
  }
  for (std::optional<Field> last; !merge.empty();) {
    Run& run = *merge.top();
    merge.pop();
    const Field field = run.ahead.back();
    if (last && last->value_hash == field.value_hash && last->text_hash != field.text_hash) {
      return std::pair(last->line, field.line);
    }
    last = field;
    run.ahead.pop_back();
    if (read_ahead(run)) merge.push(&run);
  }
  return std::nullopt;
}

void Spellings::spill() {
  if (!file_) file_ = File::temporary();
  std::ranges::sort(unsorted_);
  std::string bytes(unsorted_.size() * sizeof(Field), '\0');
  std::memcpy(bytes.data(), unsorted_.data(), bytes.size());
  const std::uint64_t start = runs_.empty() ? 0 : runs_.back().end;
  file_->write(bytes);
  runs_.push_back({start, start + bytes.size()});
  unsorted_.clear();
}

bool Spellings::read_ahead(Run& run) const {
  constexpr std::uint64_t most_bytes = 128 * sizeof(Field);
  if (run.ahead.empty() && run.offset < run.end) {
    const std::string bytes =
        file_->read_at(run.offset, std::min(most_bytes, run.end - run.offset));
    run.ahead.resize(bytes.size() / sizeof(Field));
    std::memcpy(run.ahead.data(), bytes.data(), run.ahead.size() * sizeof(Field));
    run.offset += run.ahead.size() * sizeof(Field);
    std::ranges::reverse(run.ahead);
  }
  return !run.ahead.empty();
}

}  // namespace regiondb::cli
