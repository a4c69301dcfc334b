#include "regiondb/options.h"

#include <array>
#include <charconv>
#include <utility>

#include "engine/failure.h"
#include "engine/names.h"

namespace regiondb {
namespace {

using NumberOption = std::pair<std::string_view, std::uint64_t StoreOptions::*>;
constexpr std::array<NumberOption, 10> number_options = {{
    {"cache_bytes", &StoreOptions::cache_bytes},
    {"write_buffer_bytes", &StoreOptions::write_buffer_bytes},
    {"filter_bytes", &StoreOptions::filter_bytes},
    {"sort_bytes", &StoreOptions::sort_bytes},
    {"capture_bytes", &StoreOptions::capture_bytes},
    {"max_batch_bytes", &StoreOptions::max_batch_bytes},
    {"max_result_rows", &StoreOptions::max_result_rows},
    {"max_feed_bytes", &StoreOptions::max_feed_bytes},
    {"read_set_bytes", &StoreOptions::read_set_bytes},
    {"conflict_log_bytes", &StoreOptions::conflict_log_bytes},
}};

std::uint64_t parse_number_option(std::string_view name, std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  const bool is_size = name.ends_with("_bytes");
  const std::array<std::string_view, 4> units = {"", "KB", "MB", "GB"};
  for (std::size_t power = 0; problem == std::errc() && power < (is_size ? units.size() : 1);
       ++power) {
    const bool fits = number <= static_cast<std::uint64_t>(INT64_MAX) >> (10 * power);
    if (fits && engine::same_name({end, text.end()}, units[power])) return number << (10 * power);
  }
  engine::fail(ErrorCode::invalid_argument, "option {} needs a whole number{}, not '{}'", name,
               is_size ? " of bytes, such as 4096 or 64MB" : "", text);
}

bool parse_truth_option(std::string_view name, std::string_view text) {
  const Result<Value> truth = Value::parse(text, Type::boolean());
  if (!truth.ok())
    engine::fail(ErrorCode::invalid_argument, "option {} is true or false, not '{}'", name, text);
  return truth.value().as<bool>();
}

}  // namespace

Result<void> StoreOptions::set(std::string_view name, std::string_view value) {
  return engine::guarded([&] {
    std::vector<std::string> known = {"sync", "read_only", "rocksdb", "trace", "widen_read_sets"};
    for (const auto& [option, field] : number_options) {
      known.emplace_back(option);
      if (!engine::same_name(name, option)) continue;
      this->*field = parse_number_option(option, value);
      return;
    }
    if (engine::same_name(name, "rocksdb")) {
      rocksdb = value;
    } else if (engine::same_name(name, "trace")) {
      trace = value;
    } else if (engine::same_name(name, "sync")) {
      sync = parse_truth_option("sync", value);
    } else if (engine::same_name(name, "read_only")) {
      read_only = parse_truth_option("read_only", value);
    } else if (engine::same_name(name, "widen_read_sets")) {
      widen_read_sets = parse_truth_option("widen_read_sets", value);
    } else {
      engine::fail(ErrorCode::invalid_argument, "no store option named {}{}", name,
                   engine::suggestion(name, known));
    }
  });
}

}  // namespace regiondb
