#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "cli/sync/http.h"
#include "regiondb/row.h"

namespace regiondb::cli {

/// One sending of a whole table, with the changes that follow it. Documents tell which wrote them.
struct Generation {
  /// Stands for the table's name, in letters, digits and dashes.
  std::string owner{};
  /// Above every version of an earlier generation. It is that of the snapshot's rows, and each
  /// later batch's is one higher.
  std::int64_t first_version = 0;
};

/// A document to write or to delete.
struct Update {
  std::string id{};
  /// Its part of a request.
  std::string text{};
  Key key{};
  std::int64_t version = 0;
  /// As JSON, for the file of rejects. Empty for a deletion.
  std::string row{};
};

/// Why the server refused an update, by its id.
using Refusals = std::map<std::string, std::string>;

struct Receipt {
  Refusals refusals{};
  /// Why it refused the whole request, if it might take a part of it.
  std::string whole_refusal{};
};

struct TargetGone : Exception {
  using Exception::Exception;
};

/// A core or collection of Solr, or an index of OpenSearch. Any call can be repeated.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual const Url& url() const = 0;
  /// Whether it has documents, and they are not from a table of that name.
  virtual bool belongs_to_another(const std::string& owner) = 0;
  /// The generation's documents, as of the last commit.
  virtual std::int64_t count(const Generation& generation) = 0;
  /// Makes the table's fields, and leaves alone those that others have made. If one of ours must
  /// change its type, all documents go.
  virtual void prepare(const TableSpec& table, const Generation& generation) = 0;

  /// Gives the `id` and `text`. `row` is null for a deletion.
  [[nodiscard]] virtual Update encode(const Key& key, const Row* row, const Generation& generation,
                                      std::int64_t version) = 0;
  /// Their ids differ.
  virtual Receipt send(std::span<const Update> updates, const Generation& generation) = 0;
  /// Makes all that was sent durable, and visible to searches.
  virtual void commit() = 0;
  /// Deletes all documents but the `kept` ones of the generation, and commits.
  virtual void remove_others(const Generation& generation, std::int64_t kept) = 0;
};

/// A URL that names only the server is completed by the table's name. `http` must outlive them.
std::unique_ptr<Target> solr_target(Http& http, Url url, const std::string& table);
std::unique_ptr<Target> opensearch_target(Http& http, Url url, const std::string& table);

}  // namespace regiondb::cli
