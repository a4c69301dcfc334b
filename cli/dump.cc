#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cli/command.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

std::string hex(const Bytes& bytes) { return Value(bytes).to_string(); }

std::string describe_key(const StoredKey& key) {
  constexpr std::size_t widest_aligned_hex = 40;
  std::string whole;
  std::size_t name_width = std::string_view("value").size();
  std::size_t hex_width = 0;
  for (const StoredKey::Part& part : key.parts) {
    whole += hex(part.bytes);
    name_width = std::max(name_width, display_width(printable(part.name)));
    hex_width = std::max(hex_width, std::min(2 * part.bytes.data.size(), widest_aligned_hex));
  }
  const auto label = [&](std::string_view name) {
    const std::string shown = printable(name);
    return "  " + shown + std::string(name_width - display_width(shown) + 2, ' ');
  };

  std::string text = fmt::format("{} {}\n", key.family, whole);
  for (const StoredKey::Part& part : key.parts) {
    text += fmt::format("{}{:<{}}  {}\n", label(part.name), hex(part.bytes), hex_width,
                        printable(part.meaning));
  }
  if (!key.value.data.empty()) text += label("value") + hex(key.value) + '\n';
  return text;
}

Exit run_dump(const Arguments& arguments) {
  const auto family = arguments.choice("family", {"rows", "local_index", "global_index"});
  std::uint64_t left =
      arguments.number("limit", 1).value_or(std::numeric_limits<std::uint64_t>::max());
  const Table table = open_store(arguments).table(arguments["TABLE"]).value();

  // The library would turn an exception from the visitor into an error of its own.
  std::exception_ptr failed_write;
  const auto visit = [&](const StoredKey& key) {
    try {
      print(describe_key(key));
    } catch (...) {
      failed_write = std::current_exception();
    }
    return !failed_write && --left > 0;
  };
  table.stored_keys(visit, family.value_or("")).value();
  if (failed_write) std::rethrow_exception(failed_write);
  return Exit::done;
}

const Registration dump_command({
    .name = "dump",
    .summary = "Print a table's stored keys, raw and part by part",
    .positionals = {{"STORE"}, {"TABLE"}},
    .options = {{"family", "NAME", "only this column family: rows, local_index or global_index"},
                {"limit", "N", "stop after N keys"},
                set_option},
    .example = "regiondb dump shop.db orders --family local_index --limit 3",
    .run = run_dump,
});

}  // namespace
}  // namespace regiondb::cli
