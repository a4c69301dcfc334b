#include "regiondb/server.h"

#include <libpq-fe.h>

#include <array>
#include <latch>
#include <thread>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Client {
 public:
  explicit Client(const std::filesystem::path& directory)
      : connection_(PQsetdbLogin(directory.c_str(), "5432", "", nullptr, "db", "tester", nullptr),
                    PQfinish) {}

  [[nodiscard]] PGconn* connection() const { return connection_.get(); }
  /// The first value, or else the SQLSTATE of an error, or else nothing.
  [[nodiscard]] std::string run(const std::string& sql) const {
    return outcome_of(PQexec(connection(), sql.c_str()));
  }

  static std::string outcome_of(PGresult* given) {
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(given, PQclear);
    if (PQntuples(given) > 0) return PQgetvalue(given, 0, 0);
    if (PQresultStatus(given) != PGRES_FATAL_ERROR) return "";
    const char* const state = PQresultErrorField(given, PG_DIAG_SQLSTATE);
    return state != nullptr ? state : "no connection";
  }

 private:
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

class ServerThreads : public StoreTest {
 protected:
  Server serve() { return Server::start(store(), path()).value(); }
};

TEST_F(ServerThreads, SixtyFourClientsLoseNoUpdate) {
  constexpr int clients = 64;
  constexpr int rounds = 3;
  constexpr int rows = 8;
  indexed_people(rows);
  const Server server = serve();
  ASSERT_EQ(Client(path()).run("UPDATE people SET age = 0"), "");
  std::latch connected(clients);
  std::vector<std::jthread> threads;
  threads.reserve(clients);
  for (int i = 0; i < clients; ++i) {
    threads.emplace_back([&, where = " WHERE id = " + std::to_string(i % rows)] {
      const Client client(path());
      connected.arrive_and_wait();
      for (int done = 0; done < rounds;) {
        ASSERT_EQ(client.run("BEGIN"), "");
        const int age = std::stoi(client.run("SELECT age FROM people" + where));
        ASSERT_EQ(client.run("UPDATE people SET age = " + std::to_string(age + 1) + where), "");
        const std::string outcome = client.run("COMMIT");
        if (outcome == "40001") continue;
        ASSERT_EQ(outcome, "");
        ASSERT_EQ(client.run("UPDATE people SET age = age + 1" + where), "");
        ++done;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(Client(path()).run("SELECT SUM(age) FROM people"),
            std::to_string(clients * rounds * 2));
}

TEST_F(ServerThreads, APreparedQueryRunsInTheMiddleOfASplit) {
  const Table table = indexed_people(100);
  const Server server = serve();
  const Client client(path());
  ASSERT_EQ(client.run("PREPARE q AS SELECT COUNT(*) FROM people WHERE city = $1"), "");
  EXPECT_EQ(client.run("EXECUTE q ('c3')"), "10");
  auto split = pause_at(Step::ingested, [&] { return table.split_at({50}); });
  EXPECT_EQ(client.run("INSERT INTO people (id, city) VALUES (100, 'c3')"), "");
  EXPECT_EQ(client.run("EXECUTE q ('c3')"), "11");
  EXPECT_TRUE(split.resume().ok());
  EXPECT_EQ(client.run("EXECUTE q ('c3')"), "11");
}

TEST_F(ServerThreads, CancelsAndClosingMeetRunningStatements) {
  indexed_people(1000);
  std::optional<Server> server = serve();
  const Client client(path());
  const char* const endless =
      "SELECT SUM(a.id + b.id + c.id + d.id) FROM people a, people b, people c, people d";
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel(PQgetCancel(client.connection()),
                                                                  PQfreeCancel);
  auto outcome = std::async(std::launch::async, [&] { return client.run(endless); });
  while (outcome.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
    std::array<char, 256> problem{};
    EXPECT_EQ(PQcancel(cancel.get(), problem.data(), problem.size()), 1);
  }
  EXPECT_EQ(outcome.get(), "57014");

  ASSERT_EQ(client.run("BEGIN; DELETE FROM people WHERE id = 1"), "");
  ASSERT_EQ(PQsendQuery(client.connection(), endless), 1);
  server.reset();
  EXPECT_TRUE(store().table("people").value().get({1}).value().has_value());
  EXPECT_EQ(Client(path()).run("SELECT 1"), "no connection");
}

TEST_F(ServerThreads, ADirectoryHasOneServerWhichOutlastsItsStore) {
  indexed_people(1);
  const Server server = serve();
  EXPECT_TRUE(fails(Server::start(store(), path()), ErrorCode::in_use));
  EXPECT_TRUE(fails(Server::start(store(), path() / "missing"), ErrorCode::io, "missing"));
  EXPECT_TRUE(fails(Server::start(store(), path(), {.listen = "127.0.0.1:0"}),
                    ErrorCode::invalid_argument, "password"));
  const Client client(path());
  EXPECT_EQ(client.run("SELECT COUNT(*) FROM people"), "1");
  store().close().value();
  close();
  EXPECT_EQ(client.run("SELECT COUNT(*) FROM people"), "55000");
}

using Parameters = StoreTest;

TEST_F(Parameters, MayBeNumbered) {
  Session session(store());
  Reply reply = session.execute("SELECT $3 - $1 * $1", {2, nullptr, 10}).value();
  EXPECT_EQ((*reply.next().value())[0], Value(6));
  EXPECT_TRUE(fails(session.prepare("SELECT ?, $1"), ErrorCode::syntax, "both"));
  EXPECT_TRUE(fails(session.prepare("SELECT $1, ?"), ErrorCode::syntax, "both"));
  EXPECT_TRUE(fails(session.prepare("SELECT $0"), ErrorCode::syntax, "numbered"));
  EXPECT_TRUE(fails(session.prepare("SELECT $65536"), ErrorCode::syntax, "numbered"));
}

TEST_F(Parameters, AreDescribedByTheirPlaces) {
  indexed_people(1);
  Session session(store());
  const Statement query =
      session.prepare("SELECT ? AS a, ? AS b FROM people WHERE age > ?").value();
  const auto [parameters, columns] = query.describe({Type::date()}).value();
  EXPECT_EQ(parameters, (std::vector{Type::date(), Type::varchar(), Type::integer()}));
  ASSERT_EQ(columns.size(), 2);
  EXPECT_EQ(columns[0].type, Type::date());
  EXPECT_EQ(columns[1].type, Type::varchar());
}

}  // namespace
}  // namespace regiondb::test
