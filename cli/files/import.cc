#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/files/csv/csv_sheet.h"
#include "cli/files/json/json_sheet.h"
#include "cli/files/layout.h"
#include "cli/files/name_finder.h"
#include "cli/files/rejects.h"
#include "cli/files/staging.h"
#include "cli/new_store.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "cli/output/text.h"
#include "cli/tenant.h"

namespace regiondb::cli {
namespace {

std::optional<char> chosen_delimiter(const Arguments& arguments) {
  const std::optional<std::string> given = arguments.text("delimiter");
  if (!given) return std::nullopt;
  if (given == "tab" || given == "\\t") return '\t';
  if (given->size() != 1 || !is_utf8(*given) || given->find_first_of("\"\r\n") == 0) {
    fail_usage("--delimiter takes 'tab' or one ASCII character other than a quote, not '{}'",
               *given);
  }
  return given->front();
}

Conventions chosen_conventions(const Arguments& arguments) {
  Conventions conventions;
  if (const auto mark = arguments.choice("decimal", {"point", "comma"})) {
    conventions.decimal_mark = mark == "point" ? DecimalMark::point : DecimalMark::comma;
  }
  if (const auto order = arguments.choice("dates", {"dmy", "mdy"})) {
    conventions.date_order = order == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
  if (const auto year = arguments.number("years-from", 1, 9900)) {
    // Or 25/01/31 might have its year first.
    if (!conventions.date_order) fail_usage("--years-from needs --dates");
    conventions.years_from = static_cast<int>(*year);
  }
  return conventions;
}

/// Empty without `--key`.
std::vector<std::string> chosen_key(const Arguments& arguments) {
  std::vector<std::string> key;
  if (!arguments.has("key")) return key;
  std::istringstream list(arguments["key"] + ',');
  for (std::string name; std::getline(list, name, ',');) {
    key.emplace_back(trimmed(name));
    if (key.back().empty())
      fail_usage("--key takes COLUMN[,COLUMN...], not '{}'", arguments["key"]);
  }
  return key;
}

bool is_json_lines(const Arguments& arguments) {
  if (const auto format = arguments.choice("format", {"csv", "jsonl"})) return format == "jsonl";
  std::string name = fold_case(arguments["FILE"]);
  if (name.ends_with(".gz")) name.erase(name.rfind('.'));
  return name.ends_with(".jsonl") || name.ends_with(".ndjson");
}

std::unique_ptr<Sheet> open_sheet(const Arguments& arguments) {
  const bool is_json = is_json_lines(arguments);
  for (const char* const option : {"delimiter", "trim", "no-header"}) {
    if (is_json && arguments.has(option)) fail_usage("--{} is for CSV, not JSON Lines", option);
  }
  const CsvSheet::Options options{.delimiter = chosen_delimiter(arguments),
                                  .trim = arguments.has("trim"),
                                  .has_header = !arguments.has("no-header"),
                                  .is_decoded = arguments.has("encoding")};
  File input = File::open(arguments["FILE"]);
  if (arguments.has("rejects") && input.is(arguments["rejects"])) {
    fail_usage("--rejects would overwrite the file that is being imported");
  }
  auto source = std::make_unique<Source>(std::move(input), arguments.text("encoding"));
  if (is_json) return std::make_unique<JsonSheet>(std::move(source));
  if (!arguments.has("format") && source->read_at(source->start()).starts_with("{\"")) {
    fail(ErrorCode::invalid_argument,
         "{} starts as JSON does; give --format jsonl, or --format csv", source->name());
  }
  return std::make_unique<CsvSheet>(std::move(source), options);
}

/// `--key` and `--create` may name a table that exists, so that a killed import can be run again.
void require_same_key(const TableSpec& table, std::span<const std::string> key, bool as_tenant) {
  if (table.hides_key && key.empty()) return;
  if (table.hides_key)
    fail(ErrorCode::already_exists, "table {} exists, and has no key", table.name);
  std::vector<std::string> own;
  for (const KeyColumn& part : std::span(table.key).subspan(as_tenant ? 1 : 0)) {
    own.push_back(part.name);
  }
  const NameFinder finder(own);
  bool same = key.size() == own.size();
  for (std::size_t i = 0; same && i < key.size(); ++i) same = finder.find(key[i]) == i;
  if (!same) {
    fail(ErrorCode::already_exists, "table {} exists, and its key is {}", table.name,
         fmt::join(own, ","));
  }
}

[[noreturn]] void stop_at_row(const Record& /*row*/, const std::string& why) {
  fail(ErrorCode::invalid_argument, "{}", why);
}

class Import {
 public:
  explicit Import(const Arguments& arguments)
      : arguments_(arguments),
        conventions_(chosen_conventions(arguments)),
        key_(chosen_key(arguments)),
        creates_(!key_.empty() || arguments.has("create")),
        options_(store_options(arguments)),
        sheet_(open_sheet(arguments)) {}

  void run() {
    if (creates_ && is_cluster_address(arguments_["STORE"]))
      return into_store(*reach_store(arguments_, options_));
    if (!creates_ || !is_vacant(arguments_["STORE"])) return into_store(*reach_store(arguments_));
    // Most faults of a file show before there is a store.
    Layout layout = infer_layout();
    with_backend(arguments_, options_, [&](Backend& store) {
      into_new_table(store, layout);
      wait_for(store);
      return true;
    });
  }

 private:
  void into_store(Backend& store) {
    if (const Result<TableSpec> table = store.table(arguments_["TABLE"]); table.ok()) {
      into_table(store, table.value());
    } else if (!creates_) {
      fail(table.error().code, "{}; --key COLUMN would create it, or --create with no key",
           table.error().message);
    } else {
      Layout layout = infer_layout();
      into_new_table(store, layout);
    }
    wait_for(store);
  }

  static void wait_for(Backend& store) {
    store.wait_for_background_work(ProgressBar("finishing background work").job());
  }

  void into_table(Backend& store, const TableSpec& spec) {
    if (spec.is_internal) fail(ErrorCode::refused, "table {} is regiondb's own", spec.name);
    const std::optional<Tenant> tenant = tenant_of(arguments_, spec);
    if (creates_) require_same_key(spec, key_, tenant.has_value());
    Fields fixed;
    if (tenant) fixed.push_back({spec.columns[tenant->column].name, tenant->id});
    Layout layout = Layout::of_table(*sheet_, spec, hidden_column(spec, tenant), conventions_,
                                     arguments_.has("skip-unknown"));
    Staging staging = stage(store, spec, layout, fixed);
    if (creates_ && key_.empty())
      tell(fmt::format("note: table {} exists, so the rows are added to it", spec.name));
    finish(spec, layout, staging);
  }

  Layout infer_layout() {
    if (arguments_.has(tenant_option.name)) {
      fail(ErrorCode::refused, "there is no table {}, and a tenant may not create one",
           arguments_["TABLE"]);
    }
    // With --rejects, the pass that loads will meet the same rows, and save them.
    const Sheet::Reject pass_over = [](const Record&, const std::string&) {};
    return Layout::inferred(*sheet_, key_, conventions_,
                            arguments_.has("rejects") ? pass_over : stop_at_row);
  }

  void into_new_table(Backend& store, Layout& layout) {
    TableSpec wanted{arguments_["TABLE"], layout.columns(), layout.key()};
    if (wanted.key.empty()) wanted.add_hidden_key();
    const TableSpec table = store.create_table(wanted);
    Staging staging = stage_or_drop(store, table, layout);

    std::vector<std::string> columns(layout.columns().size());
    std::ranges::transform(layout.columns(), columns.begin(), [](const Column& column) {
      return column.name + ' ' + column.type.to_sql();
    });
    tell(fmt::format("note: created table {} ({})", table.name, fmt::join(columns, ", ")));
    finish(table, layout, staging);
  }

  /// Only the loader knows some faults, such as a key past its limit.
  Staging stage_or_drop(Backend& store, const TableSpec& table, Layout& layout) {
    try {
      return stage(store, table, layout, {});
    } catch (const Exception&) {
      store.drop_table(table.name);
      throw;
    }
  }

  /// Stages every row, each with the `fixed` fields added. Nothing is stored yet.
  Staging stage(Backend& store, const TableSpec& table, Layout& layout, const Fields& fixed) {
    std::vector<std::string> names(layout.columns().size());
    std::ranges::transform(layout.columns(), names.begin(), &Column::name);
    for (const Field& field : fixed) names.push_back(field.column);
    Staging staging(store.load(table.name, names), table, names,
                    std::bind_front(&Backend::scan, &store, table.name));
    const auto convert = [&](const Record& record) -> std::optional<GivenRow> {
      if (layout.is_empty(record)) return std::nullopt;
      GivenRow row = layout.read(record);
      for (const Field& field : fixed) row.values.push_back(field.value);
      sheet_->note_loaded(record);
      return row;
    };

    Sheet::Reject reject = stop_at_row;
    if (const auto path = arguments_.text("rejects")) {
      reject = std::bind_front(&Rejects::add, &rejects_.emplace(*path, *sheet_));
    }
    staging.add_rows(*sheet_, convert, reject);
    return staging;
  }

  void finish(const TableSpec& table, const Layout& layout, Staging& staging) {
    const LoadReport report = staging.store(ProgressBar("storing").job());
    for (const std::string& note : layout.notes()) tell("note: " + note);
    for (const std::string& note : sheet_->notes()) tell("note: " + note);
    std::string summary =
        fmt::format("imported {} into {}", counted(report.rows, "row"), table.name);
    if (report.repeated_keys > 0) {
      summary += fmt::format("; {} replaced an earlier one with the same key",
                             counted(report.repeated_keys, "row"));
    }
    if (rejects_ && rejects_->count() > 0) {
      summary += fmt::format("; rejected {}, saved in {}", counted(rejects_->count(), "row"),
                             arguments_["rejects"]);
    }
    print(printable(summary) + '\n');
    flush_output();
  }

  const Arguments& arguments_;
  Conventions conventions_;
  std::vector<std::string> key_;
  bool creates_;
  StoreOptions options_;
  /// It is read before the store is opened, so that `export` can feed it from the same store.
  std::unique_ptr<Sheet> sheet_;
  std::optional<Rejects> rejects_;
};

Exit run_import(const Arguments& arguments) {
  Import(arguments).run();
  return Exit::done;
}

const Registration import_command({
    .name = "import",
    .summary = "Upsert the rows of a CSV or JSON Lines file, plain or gzip ('-' is standard input)",
    .positionals = {{"STORE"}, {"TABLE"}, {"FILE"}},
    .options =
        {{"key", "COLUMN[,COLUMN]", "create the table with this primary key, inferring types"},
         {"create", "", "create the table with no key, inferring types"},
         {"format", "csv|jsonl", "the default is csv, or jsonl for a name such as a.jsonl"},
         {"no-header", "", "the CSV file has no header, and its columns are in the table's order"},
         {"rejects", "FILE", "save rows that cannot be read there, and load the rest"},
         {"delimiter", "CHARACTER", "the separator, or 'tab'; by default the header shows it"},
         {"encoding", "NAME", "such as utf-16 or windows-1252; the default is UTF-8"},
         {"dates", "dmy|mdy", "whether 03/04/2025 has its day or its month first"},
         {"years-from", "YEAR", "with --dates, a year of two digits is this one or up to 99 later"},
         {"decimal", "point|comma", "the decimal mark; the other may separate thousands"},
         {"trim", "", "drop the spaces around each field, outside its quotes"},
         {"skip-unknown", "", "leave out the columns that the table does not have"},
         tenant_option,
         set_option},
    .example = "regiondb import shop.db orders orders.csv --key id",
    .run = run_import,
});

}  // namespace
}  // namespace regiondb::cli
