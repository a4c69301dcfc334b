// Word search over two columns: all terms must match, in any case, and `*` matches a prefix.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

int main(int argc, char** argv) try {
  Session sql(Store::open(argc > 1 ? argv[1] : "word_search.store").value());
  sql.execute("CREATE TABLE notes (id BIGINT PRIMARY KEY, title VARCHAR, body VARCHAR)").value();
  sql.execute("CREATE SEARCH INDEX by_word ON notes (title, body)").value();
  sql.execute(R"(INSERT INTO notes VALUES (1, 'Splits', 'A region splits when it grows.'),
                                          (2, 'Merges', 'Small regions merge.'),
                                          (3, 'Travel', '我们明天去北京'))")
      .value();

  Statement search =
      sql.prepare("SELECT title FROM notes WHERE MATCH(by_word, ?) ORDER BY id").value();
  for (const char* terms : {"REGION", "region*", "region* small", "北京"}) {
    std::cout << terms << ':';
    for (const Row& row : search.execute({terms}).value()) std::cout << ' ' << row["title"];
    std::cout << '\n';
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
