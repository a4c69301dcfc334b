// Search there, rows here: Solr finds the keys, and one batched get fetches their rows.
//
//   regiondb sync STORE notes --solr URL
//   example_solr_search STORE URL WORDS
//
// The table is `notes (id BIGINT PRIMARY KEY, body VARCHAR)`.

#include <curl/curl.h>
#include <regiondb/regiondb.h>

#include <iostream>
#include <sstream>

using namespace regiondb;

static std::size_t collect(char* bytes, std::size_t /*one*/, std::size_t count, void* answer) {
  static_cast<std::stringstream*>(answer)->write(bytes, static_cast<std::streamsize>(count));
  return count;
}

/// Of the ten best documents that have all the words.
static std::vector<Key> keys_from_solr(const std::string& core, const char* words) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<char, void (*)(void*)> escaped(curl_easy_escape(curl.get(), words, 0),
                                                       curl_free);
  // With no operator but the space, nothing that a user types is query syntax.
  const std::string url = core +
                          "/select?defType=simple&q.operators=WHITESPACE&q.op=AND&df=body"
                          "&fl=id&rows=10&wt=csv&csv.header=false&q=" +
                          escaped.get();
  std::stringstream answer;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &answer);
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK)
    throw std::runtime_error(curl_easy_strerror(code));

  std::vector<Key> keys;
  for (std::string id; std::getline(answer, id);)
    keys.push_back({Value::parse(id, Type::bigint()).value()});
  return keys;
}

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("Usage: example_solr_search STORE URL WORDS");
  const Store store = Store::open(argv[1], {.create_if_missing = false}).value();
  const Table notes = store.table("notes").value();

  for (const std::optional<Row>& row : notes.get_many(keys_from_solr(argv[2], argv[3])).value()) {
    // Solr may lag, and name a row that is gone.
    if (row) std::cout << (*row)["id"] << ": " << (*row)["body"] << '\n';
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
