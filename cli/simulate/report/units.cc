#include "cli/simulate/report/units.h"

#include <fmt/format.h>

#include <initializer_list>
#include <string_view>

#include "cli/output/console.h"

namespace regiondb::cli::simulate {
namespace {

std::string in_best_unit(double number, double factor,
                         std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; number + 0.5 >= factor && unit + 1 != units.end(); ++unit) number /= factor;
  return fmt::format("{} {}", rounded(number), *unit);
}

}  // namespace

std::string rounded(double number) {
  return number < 10 ? fmt::format("{:.2g}", number) : fmt::format("{:.0f}", number);
}

std::string with_commas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string amount(std::uint64_t count, const std::string& one, const std::string& many) {
  return with_commas(count) + " " + noun_for(count, one, many);
}

std::string duration_text(double seconds) {
  return in_best_unit(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"});
}

std::string size_text(double bytes) {
  return in_best_unit(bytes, 1024, {"B", "KB", "MB", "GB", "TB"});
}

std::string percent_text(double share) { return rounded(share * 100) + "%"; }

}  // namespace regiondb::cli::simulate
