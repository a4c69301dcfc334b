// Names each type, field and function of release 1's headers, and prints what does not vary.

#include <regiondb/limits.h>
#include <regiondb/regiondb.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

using namespace regiondb;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

static_assert(limits::key_bytes >= 64 << 10 && limits::row_bytes >= 32 << 20 &&
              limits::search_entries_bytes >= 256 << 20 && limits::statement_bytes >= 64 << 20 &&
              limits::nesting >= 250 && limits::terms >= 2'000'000 &&
              limits::like_characters >= 10'000 && limits::name_bytes >= 1024 &&
              limits::columns >= 2000 && limits::indexes >= 64 && limits::regions >= 4096 &&
              limits::salt_buckets >= 256 && limits::key_parts >= 64);

template <typename... Items>
static void say(const char* label, const Items&... items) {
  std::cout << label << ':';
  ((std::cout << ' ' << items), ...);
  std::cout << '\n';
}

template <typename T>
static std::string_view outcome(const Result<T>& result) {
  return result.ok() ? "ok" : to_string(result.error().code);
}

template <typename Rows>
static std::string listed(Rows&& rows) {
  std::string text;
  for (const Row& row : rows) {
    text += '(';
    for (const Value& value : row.values()) text += value.to_sql() + ';';
    text += ')';
  }
  return text;
}

static std::string ids(Result<Cursor> rows) {
  std::string text;
  for (const Row& row : rows.value()) text += '#' + row["id"].to_string();
  return text;
}

static void values() {
  const Date day = 2024y / 2 / 29;
  const Key all = {nullptr,
                   true,
                   7,
                   1.5,
                   Decimal{.unscaled = Int128{150}, .scale = 2},
                   day,
                   Timestamp(day + 8h),
                   "it's",
                   std::string_view("view"),
                   Bytes{.data = "\x01\xff"}};
  for (const Value& value : all) {
    say("value", value, value.to_sql(), value.is_null(), value.is<std::string>(),
        value.variant().index());
  }
  for (const Type type :
       {Type::boolean(), Type::integer(), Type::bigint(), Type::float64(), Type::decimal(8, 3),
        Type::date(), Type::timestamp(), Type::varchar(5), Type::varbinary(),
        Type{.kind = Type::Kind::decimal, .length = 0, .precision = 4, .scale = 1}}) {
    say("type", type.to_sql(), static_cast<int>(type.kind), outcome(Value::parse("12", type)));
  }
  say("equal", Value(1) == Value(1.0), Value() == Value(nullptr), Decimal{1, 0} == Decimal{10, 1},
      std::get<std::int64_t>(all[2].variant()));
  try {
    say("as", all[2].as<std::string>());
  } catch (const Exception& failure) {
    say("as", to_string(failure.error().code));
  }
  for (const ErrorCode code :
       {ErrorCode::invalid_argument, ErrorCode::syntax, ErrorCode::type_mismatch,
        ErrorCode::out_of_range, ErrorCode::not_found, ErrorCode::already_exists,
        ErrorCode::constraint, ErrorCode::precondition_failed, ErrorCode::limit_exceeded,
        ErrorCode::unsupported, ErrorCode::refused, ErrorCode::cancelled, ErrorCode::in_use,
        ErrorCode::io, ErrorCode::corruption}) {
    say("code", static_cast<int>(code), to_string(code));
  }
  say("error", Error{.code = ErrorCode::io, .message = "bad", .line = 2, .column = 3}.to_string());
  say("versions", version().empty(), rocksdb_version().empty());
}

static void expressions() {
  const Expression a = column("a");
  for (const Expression& expression :
       {(a + 1 - 2) * 3 / 4 % 5, (a == 1 && a != 2) || !(a < 3), a <= 1 && a > 2 && a >= 3,
        call("UPPER", {concat(a, "x")}), is_null(a), is_in(a, {1, 2}), like(a, "x%"),
        cast(a, Type::bigint()), when(a > 0, "up", Value("down"))}) {
    say("expression", expression.to_sql());
  }
}

static Store open(const fs::path& directory) {
  StoreOptions options = {.create_if_missing = true,
                          .sync = false,
                          .cache_bytes = 8 << 20,
                          .write_buffer_bytes = 16 << 20,
                          .filter_bytes = 1 << 20,
                          .sort_bytes = 8 << 20,
                          .capture_bytes = 1 << 20,
                          .max_batch_bytes = 8 << 20,
                          .max_result_rows = 0,
                          .max_feed_bytes = 1 << 20,
                          .rocksdb = "max_background_jobs=2",
                          .listener = [](const Event& event) {
                            if (event.kind == Event::Kind::build) return;
                            say(event.kind == Event::Kind::merge ? "merge" : "split", event.table,
                                event.index.empty(), event.boundaries.empty(),
                                event.duration >= 0ns, event.bytes_written < 1 << 20,
                                event.error.has_value());
                          }};
  options.set("max_result_rows", "1000").value();
  say("unknown option", outcome(options.set("colour", "red")));
  return Store::open(directory, options).value();
}

static Table define(const Store& store) {
  const TableSpec spec = {.name = "parts",
                          .columns = {{"id", Type::bigint()},
                                      {"city", Type::varchar(), true, "Oslo"},
                                      {.name = "stock",
                                       .type = Type::integer(),
                                       .nullable = false,
                                       .default_value = 0,
                                       .family = "counts"}},
                          .key = {"id"},
                          .salt_buckets = 0,
                          .multi_tenant = false,
                          .max_region_bytes = 0,
                          .change_feed = true};
  const Table parts = store.create_table(spec, {{100}}).value();
  say("again", outcome(store.create_table(spec)), outcome(store.table("missing")));

  const JobOptions job = {.stop = std::stop_token(), .progress = [](double /*part*/) {}};
  parts.create_index({"by_city", {"city"}}).value();
  const IndexSpec by_stock = {
      .name = "by_stock",
      .key = {{"stock", Direction::descending}, call("ABS", {column("id")})},
      .include = {"city"},
      .kind = IndexKind::global,
      .unique = true,
      .where = column("stock") > 0,
      .salt_buckets = 2};
  parts.create_index(by_stock, {.async = false, .job = job}).value();
  parts.create_index({.name = "words", .key = {"city"}, .kind = IndexKind::search}, {true}).value();
  store.wait_for_background_work(job).value();

  const std::shared_ptr<const Schema> schema = parts.schema().value();
  say("schema", parts.name(), schema->table.find_column("STOCK").value(), schema->table.key[0].name,
      schema->table.key[0].direction == Direction::ascending,
      schema->find_index("none") == nullptr);
  for (const IndexInfo& index : schema->indexes) {
    say("index", index.spec.name, index.spec.key[0].expression.to_sql(), to_string(index.state),
        index.spec.kind == IndexKind::local, index.failure.empty());
  }
  return parts;
}

static void write(const Store& store, const Table& parts) {
  const Modifier restock = [](Row& row, bool exists) {
    row["stock"] = row["stock"].as<std::int64_t>() + 10;
    return exists ? Edit::write : Edit::keep;
  };
  const Observer no_debts = [](const Row* /*before*/, const Row* after) -> Result<void> {
    if (after == nullptr || (*after)["stock"].as<std::int64_t>() >= 0) return {};
    return Error{ErrorCode::refused, "no debts"};
  };
  parts.add_observer("no_debts", no_debts).value();
  say("observed", outcome(parts.insert({{"id", 1}, {"stock", -1}})));
  parts.remove_observer("no_debts").value();

  parts.insert({Field{.column = "id", .value = 1}}, {.sync = true}).value();
  parts.upsert({{"id", 2}, {"city", "New York"}, {"stock", 5}}).value();
  parts.replace({{"id", 3}, {"city", "Lima"}}).value();
  parts.modify({1}, restock).value();
  parts.modify({3}, [](Row& /*row*/, bool /*exists*/) { return Edit::erase; }).value();
  parts.erase({99}).value();
  say("repeated", outcome(parts.insert({{"id", 1}})));

  Batch batch;
  batch.require(parts, {1}, column("stock") == 10).require(parts, {2}).require_absent(parts, {4});
  batch.insert(parts, {{"id", 4}}).upsert(parts, {{"id", 5}}).replace(parts, {{"id", 6}});
  batch.modify(parts, {4}, restock).erase(parts, {5});
  say("batch", batch.size(), outcome(store.write(batch, {.sync = false})));
  say("batch again", outcome(store.write(batch)));
  batch.clear();

  Loader loader = parts.loader({"id", "city"}).value();
  for (const int id : {101, 102, 101}) loader.add(Key{id, "York"}).value();
  const LoadReport report = loader.finish({}).value();
  say("loaded", report.rows, report.repeated_keys, report.ingested);
}

static void read(const Store& store, const Table& parts) {
  const Snapshot snapshot = store.snapshot();
  parts.erase({6}).value();
  const ReadOptions then = {.snapshot = snapshot, .columns = {{"id", "city"}}, .fill_cache = false};
  const Row row = parts.get({6}, then).value().value();
  say("get", row["city"], row.columns()[2].family, parts.get({6}).value().has_value(),
      parts.schema(snapshot).value()->indexes.size());
  for (const auto& found : parts.get_many(std::vector<Key>{{1}, {3}}).value()) {
    say("get many", found.has_value());
  }
  say("scan", listed(parts.scan().value()));
  say("find", ids(parts.find("by_city", {"Oslo"})));
  say("between", ids(parts.scan({.index = "by_stock", .ranges = {Range::between(1, 10)}})));
  say("match", ids(parts.scan({.index = "words", .match = "new yo*", .order = Order::any})));

  const Range below_102 = {
      .prefix = {}, .min = Bound{1}, .max = Bound{.value = 102, .inclusive = false}};
  Scan scan = {.index = "by_city",
               .ranges = {Range::equal({"Oslo"}), Range::equal({"York"})},
               .key_ranges = {below_102},
               .match = "",
               .order = Order::reverse,
               .after = "",
               .read = then};
  const ScanEstimate estimate = parts.estimate({.order = Order::forward}).value();
  say("estimate", estimate.rows, estimate.regions, estimate.seeks <= 2);
  Cursor cursor = parts.scan(scan).value();
  say("first", (*cursor.next().value())["id"]);
  scan.after = cursor.position().value();
  say("rest", ids(parts.scan(scan)));
  const ScanCounters counters = cursor.counters();
  say("counters", counters.regions_sought + counters.regions_skipped > 0, counters.entries_read > 0,
      counters.rows_read < 10);

  const auto count = [](const RegionInfo& /*region*/, Cursor& rows) {
    return std::ranges::distance(rows.begin(), rows.end());
  };
  say("endpoints", outcome(parts.for_each_region(count, then)),
      parts.reduce_regions(std::ptrdiff_t{0}, count).value());
}

static void alter(const Store& store, const Table& parts) {
  parts.split_at({3}).value();
  parts.merge_at({100}, {}).value();
  for (const RegionInfo& region : parts.regions().value()) {
    say("region", region.id > 0, region.start.size(), region.end.size(), region.row_bytes < 1 << 20,
        region.automatic, region.writes < 100);
  }
  parts.split_into(3).value();
  parts.rebuild_index("by_city").value();
  parts.set_index_state("by_city", IndexState::inactive).value();
  say("inactive", outcome(parts.find("by_city", {"Oslo"})));
  parts.set_index_state("by_city", IndexState::active).value();
  parts.set_index_state("words", IndexState::disabled).value();
  parts.drop_index("words").value();
  parts.add_column({"price", Type::decimal(6, 2), true, Decimal{995, 2}}).value();
  say("dropped with the column", parts.drop_column("stock").value().at(0));
  parts.set_max_region_bytes(1 << 30).value();
  say("altered", parts.regions().value().size(), listed(parts.scan().value()));

  const TableSpec days = {"days", {{"day", Type::date()}}, {{"day", Direction::descending}}, 2};
  store.create_table(days).value().set_change_feed(true).value();
  say("tables", store.tables().size());
  store.drop_table("days").value();
}

static void inspect(const Store& store, const Table& parts) {
  say("upkeep", outcome(store.sync()), outcome(store.flush()), outcome(store.compact()),
      outcome(store.settle()), store.options().max_result_rows);
  const VerifyReport report = store.verify({.repair = true, .job = {}}).value();
  say("verify", report.sound(), report.tables, report.rows, report.entries, report.problem_count,
      report.problems.size(), report.repairs.size(), report.problems_left);

  const Statistics all = store.statistics();
  say("statistics", all.rows_written, all.row_bytes_written > 0, all.entries_written > 0,
      all.rows.log + all.rows.flush + all.rows.compaction + all.rows.ingestion == all.rows.total(),
      all.disk_bytes() >= all.entries.total() + all.other.total() + all.spilled_bytes,
      all.write_amplification() > 1, all.cache_hits + all.cache_misses > 0, all.stalled >= 0ns,
      all.filter_bytes <= 1 << 20, all.splits, all.merges);
  for (const Latency& latency : {all.writes, all.gets, all.scans}) {
    say("latency", latency.count > 0, latency.p50 <= latency.p99 && latency.p99 <= latency.p999,
        latency.max > 0ns);
  }
  for (const IndexStatistics& index : parts.index_statistics().value()) {
    say("index statistics", index.name, index.stored_bytes < 1 << 20, index.build_progress,
        index.scans, index.entries_written, index.bytes_written > 0);
  }
  const auto show_first = [](const StoredKey& key) {
    const StoredKey::Part& last = key.parts.back();
    say("stored", key.family, last.name, Value(last.bytes), last.meaning, Value(key.value));
    return false;
  };
  parts.stored_keys(show_first, "local_index").value();
}

static void follow(const Store& store, const Table& parts, const fs::path& copy) {
  FeedCursor all = store.changes().value();
  while (const ChangeBatch* const batch = all.next().value()) {
    if (!batch->table) continue;
    const TableChange& change = *batch->table;
    say("table change", static_cast<int>(change.kind), change.kind == TableChange::Kind::drop_table,
        change.table.name, change.had_rows, '[' + change.column + ']');
  }

  const FeedPosition start = store.backup(copy).value();
  say("position", start == all.position(), FeedPosition::parse(start.to_string()).value() == start,
      FeedPosition{.history = 1, .sequence = 2}.to_string());
  parts.upsert({{"id", 1}, {"city", "Accra"}}).value();
  const Store follower = Store::open(copy).value();
  FeedCursor feed = store.changes(start).value();
  const ChangeBatch batch = *feed.next(10ms, std::stop_token()).value();
  const RowChange& change = batch.rows.at(0);
  say("row change", batch.position.sequence - start.sequence, change.table, change.key[0],
      change.before.value()["city"], change.after.value()["city"]);
  say("applied", follower.apply(batch, {.sync = false}).value());
  say("applied again", follower.apply(batch).value());
  say("follower", outcome(follower.table("parts").value().erase({1})));
  follower.promote().value();
  say("promoted", outcome(follower.table("parts").value().erase({1})));
  store.trim_feed(store.feed_position(store.snapshot()).value()).value();
  say("trimmed", outcome(store.changes(start)));
}

static void sql(const Store& store) {
  Session session(store, {.tenant = std::nullopt, .progress = [](double /*part*/) {}});
  Script script;
  script.append("CREATE TABLE notes (who VARCHAR, id INTEGER, PRIMARY KEY (who, id))");
  say("whole", script.next().value().has_value());
  say("incomplete", script.incomplete());
  script.append(" MULTI_TENANT=true;\n INSERT INTO notes VALUES ('a', 1), ('b', 2)");
  script.finish();
  while (const std::optional<Script::Piece> piece = script.next().value()) {
    const Reply reply = session.execute(piece->sql).value();
    say("statement", piece->line, piece->column, reply.changed(), reply.notices().size());
  }
  say("keywords", Script::keywords().empty());

  Statement statement = session.prepare("SELECT city, price FROM parts WHERE id = ?;").value();
  Reply reply = statement.execute({2}).value();
  say("reply", reply.columns()[1].name, reply.columns()[1].type.to_sql(), listed(reply));
  Reply unread = session.execute("SELECT id FROM parts WHERE id > ?", {0}).value();
  session.cancel();
  say("cancelled", outcome(unread.next()));
  const Error error = session.execute("SELECT FROM").error();
  say("syntax", to_string(error.code), error.line, error.column);
  say("tenant", listed(Session(store, {.tenant = "b"}).execute("SELECT * FROM notes").value()));
}

int main(int argc, char** argv) try {
  const fs::path folder = argc > 1 ? argv[1] : "whole_api.stores";
  values();
  expressions();
  const Store store = open(folder / "leader");
  const Table parts = define(store);
  write(store, parts);
  read(store, parts);
  alter(store, parts);
  inspect(store, parts);
  follow(store, parts, folder / "follower");
  sql(store);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
