// Ten questions over a shop's four tables, at two sizes; and the planning of a long join.

#include <array>
#include <random>

#include "bench/engines/sqlite_connection.h"
#include "bench/measure.h"
#include "regiondb/regiondb.h"

namespace regiondb::bench {
namespace {

struct ShopQuestion {
  const char* name;
  const char* sql;
};

constexpr auto questions = std::to_array<ShopQuestion>({
    {"one customer's lines",
     "SELECT o.id, p.name, l.quantity FROM customer c JOIN orders o ON o.customer = c.id JOIN line "
     "l ON l.order_id = o.id JOIN product p ON p.id = l.product WHERE c.id = 7 ORDER BY 1, 2, 3"},
    {"a week by city",
     "SELECT c.city, COUNT(*) FROM orders o JOIN customer c ON c.id = o.customer WHERE o.day "
     "BETWEEN 100 AND 106 GROUP BY c.city ORDER BY 1"},
    {"takings by category",
     "SELECT p.category, SUM(l.quantity * p.price) FROM line l JOIN product p ON p.id = l.product "
     "GROUP BY p.category ORDER BY 1"},
    {"best customers of a city",
     "SELECT c.name, SUM(l.quantity * p.price) AS spent FROM customer c, orders o, line l, product "
     "p WHERE o.customer = c.id AND l.order_id = o.id AND p.id = l.product AND c.city = 'city 3' "
     "GROUP BY c.name ORDER BY spent DESC, 1 LIMIT 10"},
    {"lines by month",
     "SELECT o.day / 31, COUNT(*), SUM(l.quantity) FROM orders o JOIN line l ON l.order_id = o.id "
     "GROUP BY 1 ORDER BY 1"},
    {"customers who lapsed",
     "SELECT COUNT(*) FROM customer c WHERE NOT EXISTS (SELECT * FROM orders o WHERE o.customer = "
     "c.id AND o.day > 300)"},
    {"orders of each customer",
     "SELECT n, COUNT(*) FROM (SELECT c.id, COUNT(o.id) AS n FROM customer c LEFT JOIN orders o ON "
     "o.customer = c.id GROUP BY c.id) GROUP BY n ORDER BY n"},
    {"each customer's last order",
     "SELECT COUNT(*), SUM(id) FROM orders o WHERE day = (SELECT MAX(day) FROM orders WHERE "
     "customer = o.customer)"},
    {"lines of dear products",
     "SELECT COUNT(*), SUM(quantity) FROM line WHERE product IN (SELECT id FROM product WHERE "
     "price > 990)"},
    {"early but not late",
     "WITH lost AS (SELECT customer FROM orders WHERE day < 60 EXCEPT SELECT customer FROM orders "
     "WHERE day > 300) SELECT city, COUNT(*) FROM lost JOIN customer c ON c.id = lost.customer "
     "GROUP BY city ORDER BY 1"},
});

/// The same tables and indexes in both engines. `rows` is the number of lines.
class Shop {
 public:
  explicit Shop(const Setup& setup)
      : store_(Store::open(ours_.path(), setup.options).value()),
        sqlite_(setup, theirs_.path(), false) {
    const std::uint64_t lines = setup.workload.rows;
    const std::uint64_t orders = lines / 4;
    const std::uint64_t customers = orders / 10;
    const std::uint64_t products = lines / 50;
    std::mt19937_64 random(lines);
    const auto below = [&](std::uint64_t count) { return random() % count; };
    fill("customer", "name TEXT, city TEXT", customers,
         [&](std::uint64_t id) { return fmt::format("'customer {}', 'city {}'", id, below(50)); });
    fill("product", "name TEXT, category INTEGER, price INTEGER", products, [&](std::uint64_t id) {
      return fmt::format("'product {}', {}, {}", id, id % 25, 1 + below(1000));
    });
    fill("orders", "customer INTEGER, day INTEGER", orders, [&](std::uint64_t id) {
      return fmt::format("{}, {}", below(customers), id * 365 / orders);
    });
    fill("line", "order_id INTEGER, product INTEGER, quantity INTEGER", lines,
         [&](std::uint64_t id) {
           const std::uint64_t product = below(products);
           return fmt::format("{}, {}, {}", id / 4, product, 1 + below(9));
         });
    for (const char* const index :
         {"by_customer ON orders (customer)", "by_day ON orders (day)",
          "by_order ON line (order_id)", "by_product ON line (product)"}) {
      session_.execute(fmt::format("CREATE LOCAL INDEX {}", index)).value();
      sqlite_.run(fmt::format("CREATE INDEX {}", index));
    }
    sqlite_.run("ANALYZE; VACUUM");
    store_.flush().value();
    store_.settle().value();
    for (const ShopQuestion& question : questions) answers_[&question] = theirs(question);
  }

  void ask(const ShopQuestion& question, bool is_ours) {
    expect((is_ours ? ours(question) : theirs(question)) == answers_[&question], question.name);
  }

 private:
  void fill(std::string_view table, std::string_view columns, std::uint64_t rows,
            const std::function<std::string(std::uint64_t)>& values) {
    const auto run = [&](const std::string& sql) {
      session_.execute(sql).value();
      sqlite_.run(sql);
    };
    run(fmt::format("CREATE TABLE {} (id INTEGER PRIMARY KEY, {})", table, columns));
    constexpr std::uint64_t rows_at_once = 10'000;
    for (std::uint64_t first = 0; first < rows; first += rows_at_once) {
      std::string sql = fmt::format("INSERT INTO {} VALUES ", table);
      for (std::uint64_t id = first; id < std::min(rows, first + rows_at_once); ++id) {
        sql += fmt::format("{}({}, {})", id > first ? "," : "", id, values(id));
      }
      run(sql);
    }
  }

  std::string ours(const ShopQuestion& question) {
    std::string answer;
    for (const Row& row : session_.execute(question.sql).value()) {
      for (const Value& value : row.values()) answer += value.to_string() + '|';
    }
    return answer;
  }

  std::string theirs(const ShopQuestion& question) {
    std::string answer;
    for (const auto statement = sqlite_.prepare(question.sql); sqlite_.step(statement);) {
      for (int column = 0; column < sqlite3_column_count(statement.get()); ++column) {
        const auto* const text =
            reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), column));
        answer.append(text != nullptr ? text : "NULL") += '|';
      }
    }
    return answer;
  }

  Folder ours_;
  Folder theirs_;
  Store store_;
  Session session_{store_};
  SqliteConnection sqlite_;
  std::map<const ShopQuestion*, std::string> answers_;
};

void add_planning(Setup setup) {
  setup.workload.rows = 1000;
  add_loop("queries/EXPLAIN of 64 tables/regiondb", setup.workload, [=](benchmark::State& state) {
    const Folder folder;
    Session session(Store::open(folder.path(), setup.options).value());
    std::string values = "(0, 0)";
    for (std::uint64_t id = 1; id < setup.workload.rows; ++id)
      values += fmt::format(", ({0}, {0})", id);
    std::string from = "t0";
    std::string where = "t31.id = 5";
    for (int table = 0; table < 64; ++table) {
      session.execute(fmt::format("CREATE TABLE t{} (id INTEGER PRIMARY KEY, next INTEGER)", table))
          .value();
      session.execute(fmt::format("INSERT INTO t{} VALUES {}", table, values)).value();
      if (table == 0) continue;
      from += fmt::format(", t{}", table);
      where += fmt::format(" AND t{}.id = t{}.next", table, table - 1);
    }
    const std::string sql = fmt::format("EXPLAIN SELECT t63.next FROM {} WHERE {}", from, where);
    for ([[maybe_unused]] const auto step : state) session.execute(sql).value();
  });
}

}  // namespace

void add_queries(const Setup& setup) {
  for (const bool is_small : {false, true}) {
    Setup sized = setup;
    sized.workload.rows /= is_small ? 20 : 2;
    const auto shop = std::make_shared<std::optional<Shop>>();
    const auto add = [&](const std::string& name, std::span<const ShopQuestion> asked) {
      for (const bool is_ours : {true, false}) {
        add_loop(fmt::format("queries/{}/{}{}", name, is_ours ? "regiondb" : "SQLite",
                             is_small ? ", a tenth" : ""),
                 sized.workload, [=](benchmark::State& state) {
                   Shop& loaded = *shop ? **shop : shop->emplace(sized);
                   for ([[maybe_unused]] const auto step : state) {
                     for (const ShopQuestion& question : asked) loaded.ask(question, is_ours);
                   }
                 });
      }
    };
    for (const ShopQuestion& question : questions) add(question.name, {&question, 1});
    add("all ten", questions);
  }
  add_planning(setup);
}

}  // namespace regiondb::bench
