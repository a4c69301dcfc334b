#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/files/layout.h"
#include "cli/files/name_finder.h"
#include "cli/files/rejects.h"
#include "cli/files/sheet.h"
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

Sheet open_sheet(const Arguments& arguments) {
  const Sheet::Options options{chosen_delimiter(arguments), arguments.text("encoding"),
                               arguments.has("trim")};
  File input = File::open(arguments["FILE"]);
  if (arguments.has("rejects") && input.is(arguments["rejects"])) {
    fail_usage("--rejects would overwrite the file that is being imported");
  }
  return {std::move(input), options};
}

/// `--key` may name a table that exists, so that a killed import can be run again as it was.
void require_same_key(const TableSpec& table, std::span<const std::string> key, bool as_tenant) {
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

/// As in a file whose separator is really a comma and a space.
bool has_padded_header(const Sheet& sheet) {
  return sheet.header().raw.find(std::string{sheet.delimiter(), ' '}) != std::string::npos;
}

bool has_padded_field(const Record& row) {
  return std::ranges::any_of(row.fields,
                             [](const auto& field) { return field && field->starts_with(' '); });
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
        options_(store_options(arguments)),
        sheet_(open_sheet(arguments)) {}

  void run() {
    if (key_.empty() || !is_vacant(arguments_["STORE"]))
      return into_store(*reach_store(arguments_));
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
    } else if (key_.empty()) {
      fail(table.error().code, "{}; --key COLUMN would create it", table.error().message);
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
    if (!key_.empty()) require_same_key(spec, key_, tenant.has_value());
    Fields fixed;
    if (tenant) fixed.push_back({spec.columns[tenant->column].name, tenant->id});
    Layout layout = Layout::of_table(sheet_, spec, hidden_column(spec, tenant), conventions_,
                                     arguments_.has("skip-unknown"));
    Staging staging = stage(store, spec, layout, fixed);
    finish(spec, layout, staging);
  }

  Layout infer_layout() {
    if (arguments_.has(tenant_option.name)) {
      fail(ErrorCode::refused, "there is no table {}, and a tenant may not create one",
           arguments_["TABLE"]);
    }
    // With --rejects, the pass that loads will meet the same rows, and save them.
    const Sheet::Reject pass_over = [](const Record&, const std::string&) {};
    return Layout::inferred(sheet_, key_, conventions_,
                            arguments_.has("rejects") ? pass_over : stop_at_row);
  }

  void into_new_table(Backend& store, Layout& layout) {
    const TableSpec table =
        store.create_table({arguments_["TABLE"], layout.columns(), layout.key()});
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
    Staging staging(store.load(table.name, names), table, names);
    const auto convert = [&](const Record& row) -> std::optional<std::vector<Value>> {
      if (layout.is_empty(row)) return std::nullopt;
      std::vector<Value> values(layout.columns().size());
      for (const Field& field : fixed) values.push_back(field.value);
      layout.read(row, values);
      if (second_header_ == 0 && std::ranges::equal(row.fields, sheet_.names())) {
        second_header_ = row.line;
      }
      padded_ = padded_ || has_padded_field(row);
      return values;
    };

    Sheet::Reject reject = stop_at_row;
    if (const auto path = arguments_.text("rejects")) {
      reject = std::bind_front(&Rejects::add, &rejects_.emplace(*path, sheet_));
    }
    staging.add_rows(sheet_, convert, reject);
    return staging;
  }

  /// Of what the user may not have meant.
  void tell_notes(const Layout& layout) const {
    for (const std::string& note : layout.notes()) tell("note: " + note);
    if (sheet_.header().line > 1) {
      tell(fmt::format("note: took line {} for the header, and skipped what is above",
                       sheet_.header().line));
    }
    if (second_header_ != 0) {
      tell(
          fmt::format("note: line {} repeats the header, and was loaded as a row", second_header_));
    }
    if (padded_ && has_padded_header(sheet_) && !arguments_.has("trim")) {
      tell("note: spaces follow the separators, and are data in text; --trim would drop them");
    }
  }

  void finish(const TableSpec& table, const Layout& layout, Staging& staging) {
    const LoadReport report = staging.store(ProgressBar("storing").job());
    tell_notes(layout);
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
  StoreOptions options_;
  /// It is read before the store is opened, so that `export` can feed it from the same store.
  Sheet sheet_;
  std::optional<Rejects> rejects_;
  bool padded_ = false;
  /// The line of the first row that equals the header, or 0.
  std::uint64_t second_header_ = 0;
};

Exit run_import(const Arguments& arguments) {
  Import(arguments).run();
  return Exit::done;
}

const Registration import_command({
    .name = "import",
    .summary = "Upsert the rows of a CSV file ('-' is standard input) into a table",
    .positionals = {{"STORE"}, {"TABLE"}, {"FILE"}},
    .options =
        {{"key", "COLUMN[,COLUMN]", "create the table with this primary key, inferring types"},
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
