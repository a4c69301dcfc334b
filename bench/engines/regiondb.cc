#include "bench/engines/regiondb.h"

#include <fmt/format.h>

#include <vector>

namespace regiondb::bench {
namespace {

std::vector<std::string> column_names(const Workload& workload) {
  std::vector<std::string> names = {"id"};
  for (std::size_t column = 0; column < workload.value_columns(); ++column) {
    names.push_back(fmt::format("c{}", column));
  }
  names.emplace_back("body");
  return names;
}

Table create_table(const Store& store, const Workload& workload, const Design& design) {
  TableSpec spec{.name = "t",
                 .key = {"id"},
                 .max_region_bytes = design.max_region_bytes,
                 .change_feed = design.change_feed,
                 .retention = design.retention};
  const std::vector<std::string> names = column_names(workload);
  for (const std::string& name : names) {
    spec.columns.push_back({name, name == "body" ? Type::varchar() : Type::bigint()});
  }
  std::vector<Key> points;
  for (std::uint64_t piece = 1; piece < design.regions; ++piece) {
    points.push_back({workload.boundary(piece, design.regions)});
  }
  Table table = store.create_table(spec, points).value();

  for (std::size_t number = 0; number < workload.indexes; ++number) {
    const std::string& name = names[1 + number];
    IndexSpec index{.name = "by_" + name, .key = {name}};
    if (design.style == Style::global) index.kind = IndexKind::global;
    if (design.style == Style::expression) index.key = {column(name) / 2};
    if (design.style == Style::covering) {
      index.include = {names[1 + (number + 1) % workload.value_columns()]};
    }
    table.create_index(index).value();
  }
  if (design.search) {
    table.create_index({.name = "words", .key = {"body"}, .kind = IndexKind::search}).value();
  }
  return table;
}

/// `at(position)` is where the value of that column goes.
template <typename At>
void put_values(const Record& record, std::size_t columns, const At& at) {
  at(0) = record.id;
  for (std::size_t column = 1; column + 1 < columns; ++column) {
    at(column) = record.values[column - 1];
  }
  at(columns - 1) = record.body;
}

void put_values(const Record& record, std::vector<Value>& values) {
  put_values(record, values.size(), [&](std::size_t i) -> Value& { return values[i]; });
}

template <typename Rows>
Digest digest_rows(Rows rows) {
  Digest digest;
  for (const Row& row : rows) digest += digest_of(row);
  return digest;
}

template <typename Rows>
Digest digest_entries(Rows rows) {
  Digest digest;
  for (const Row& row : rows) {
    const std::span<const Value> values = row.values();
    digest += Digest::of_entry(values[0].as<std::int64_t>(), values[1].as<std::int64_t>());
  }
  return digest;
}

class TypedClient final : public Client {
 public:
  explicit TypedClient(const Regiondb& engine) : store_(engine.store), table_(engine.table) {
    for (std::string& name : column_names(engine.setup.workload)) {
      fields_.push_back({std::move(name)});
    }
  }

  void write(std::span<const Record> records) override {
    if (records.size() == 1) return table_.replace(fields_of(records.front())).value();
    batch_.clear();
    for (const Record& record : records) batch_.replace(table_, fields_of(record));
    store_.write(batch_).value();
  }
  void update(std::int64_t id, std::int64_t value) override {
    table_.upsert({{"id", id}, {"c1", value}}).value();
  }
  Balances transfer(std::int64_t from, std::int64_t to) override {
    Balances read;
    store_
        .transact([&](Transaction& transaction) {
          const auto balance = [&](std::int64_t id) {
            return transaction.get(table_, {id}).value().value()["c1"].as<std::int64_t>();
          };
          read = {balance(from), balance(to)};
          transaction.upsert(table_, {{"id", from}, {"c1", read.first - 1}}).value();
          transaction.upsert(table_, {{"id", to}, {"c1", read.second + 1}}).value();
        })
        .value();
    return read;
  }
  Digest get(std::int64_t id) override {
    const std::optional<Row> row = table_.get({id}).value();
    return row ? digest_of(*row) : Digest();
  }
  Digest rows_between(std::int64_t min, std::int64_t max) override {
    if (min == max) return digest_rows(table_.find("by_c0", {min}).value());
    return digest_rows(table_.scan({"by_c0", {Range::between(min, max)}}).value());
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    covered_.ranges = {Range::between(min, max)};
    return digest_entries(table_.scan(covered_).value());
  }
  Digest page_from(std::int64_t min) override { return digest_rows(page_.execute({min}).value()); }

 private:
  const Fields& fields_of(const Record& record) {
    put_values(record, fields_.size(), [&](std::size_t i) -> Value& { return fields_[i].value; });
    return fields_;
  }

  Store store_;
  Table table_;
  Fields fields_;
  Batch batch_;
  Statement page_ =
      Session(store_).prepare("SELECT * FROM t WHERE c0 >= ? ORDER BY c0 LIMIT 10").value();
  Scan covered_{.index = "by_c0", .read = {.columns = std::vector<std::string>{"id", "c0"}}};
};

/// Its batches have one row.
class SqlClient final : public Client {
 public:
  explicit SqlClient(const Regiondb& engine)
      : session_(engine.store),
        values_(engine.setup.workload.value_columns() + 2),
        write_(prepare(fmt::format("UPSERT INTO t VALUES (?, {}?)",
                                   for_each_column(engine.setup.workload, "?, ")))) {}

  void write(std::span<const Record> records) override {
    for (const Record& record : records) {
      put_values(record, values_);
      write_.execute(values_).value();
    }
  }
  void update(std::int64_t id, std::int64_t value) override {
    update_.execute({value, id}).value();
  }
  Balances transfer(std::int64_t from, std::int64_t to) override {
    const auto balance = [&](std::int64_t id) {
      return (*get_.execute({id}).value().next().value())["c1"].as<std::int64_t>();
    };
    for (;;) {
      begin_.execute().value();
      const Balances read{balance(from), balance(to)};
      update(from, read.first - 1);
      update(to, read.second + 1);
      const auto committed = commit_.execute();
      if (committed.ok()) return read;
      if (committed.error().code != ErrorCode::conflict) throw Exception(committed.error());
    }
  }
  Digest get(std::int64_t id) override { return digest_rows(get_.execute({id}).value()); }
  Digest rows_between(std::int64_t min, std::int64_t max) override {
    return digest_rows((min == max ? equal_.execute({min}) : rows_.execute({min, max})).value());
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    return digest_entries(entries_.execute({min, max}).value());
  }

 private:
  Statement prepare(std::string_view sql) { return session_.prepare(sql).value(); }

  Session session_;
  std::vector<Value> values_;
  Statement write_;
  Statement begin_ = prepare("BEGIN");
  Statement commit_ = prepare("COMMIT");
  Statement update_ = prepare("UPDATE t SET c1 = ? WHERE id = ?");
  Statement get_ = prepare("SELECT * FROM t WHERE id = ?");
  Statement equal_ = prepare("SELECT * FROM t WHERE c0 = ?");
  Statement rows_ = prepare("SELECT * FROM t WHERE c0 BETWEEN ? AND ? ORDER BY c0");
  Statement entries_ = prepare("SELECT id, c0 FROM t WHERE c0 BETWEEN ? AND ? ORDER BY c0");
};

}  // namespace

Digest digest_of(const Row& row) {
  const std::span<const Value> values = row.values();
  Record record{.id = values.front().as<std::int64_t>(), .body = values.back().as<std::string>()};
  for (std::size_t column = 1; column + 1 < values.size(); ++column) {
    record.values[column - 1] = values[column].as<std::int64_t>();
  }
  return Digest::of(record);
}

Regiondb::Regiondb(const Setup& setup, const Design& design)
    : Engine(setup),
      design(design),
      store(Store::open(folder.path(), setup.options).value()),
      table(create_table(store, setup.workload, design)) {}

std::unique_ptr<Client> Regiondb::connect() {
  if (design.sql) return std::make_unique<SqlClient>(*this);
  return std::make_unique<TypedClient>(*this);
}

void Regiondb::load() {
  if (!design.bulk_load) return Engine::load();
  const std::vector<std::string> names = column_names(setup.workload);
  Loader loader = table.loader(names).value();
  std::vector<Value> values(names.size());
  for (std::uint64_t number = 0; number < setup.workload.rows; ++number) {
    put_values(setup.workload.record(number), values);
    loader.add(values).value();
  }
  loader.finish().value();
}

void Regiondb::settle() {
  store.wait_for_background_work().value();
  store.flush().value();
  store.settle().value();
}

}  // namespace regiondb::bench
