// An index notes in its mapping's `_meta.regiondb` the `owner` and `first_version` of the latest
// generation, and the `fields` that we made. A document's version tells its generation.

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>

#include "cli/failure.h"
#include "cli/sync/answers.h"
#include "cli/sync/target.h"
#include "region/feed/text/parts.h"
#include "regiondb/feed_text.h"
#include "regiondb/limits.h"

namespace regiondb::cli::opensearch {
namespace {

using Json = boost::json::value;
using Object = boost::json::object;

Object object_at(const Json& json, std::string_view pointer) {
  const Object* const object = part_of(json, pointer).if_object();
  return object != nullptr ? *object : Object();
}

/// `a.b` is the field `b` of the object `a`.
bool has_field(const Json& mappings, std::string_view path) {
  const Object* const fields = part_of(mappings, "/properties").if_object();
  const std::size_t dot = path.find('.');
  const Json* const field = fields != nullptr ? fields->if_contains(path.substr(0, dot)) : nullptr;
  return field != nullptr &&
         (dot == std::string_view::npos || has_field(*field, path.substr(dot + 1)));
}

bool lies_within(std::string_view path, std::string_view parent) {
  return path.starts_with(parent) && path.substr(parent.size()).starts_with('.');
}

/// Whether one mapping cannot hold both sets of fields.
bool clash(const Object& made, const Object& wanted) {
  return std::ranges::any_of(wanted, [&](const auto& one) {
    return std::ranges::any_of(made, [&](const auto& other) {
      if (one.key() == other.key())
        return part_of(one.value(), "/type") != part_of(other.value(), "/type");
      return lies_within(one.key(), other.key()) || lies_within(other.key(), one.key());
    });
  });
}

class Index final : public Target {
 public:
  Index(Http& http, Url url)
      : http_(http), url_(std::move(url)), server_(url_.text().substr(0, url_.text().rfind('/'))) {}

  [[nodiscard]] const Url& url() const override { return url_; }

  bool belongs_to_another(const std::string& owner) override {
    const Json index = description();
    if (index.is_null() || part_of(index, "/mappings/_meta/regiondb/owner") == Json(owner))
      return false;
    commit();
    return all_documents() > 0;
  }

  std::int64_t count(const Generation& generation) override {
    const Json index = description();
    const Json& noted = part_of(index, "/mappings/_meta/regiondb/first_version");
    return noted == Json(generation.first_version) ? all_documents() : 0;
  }

  void prepare(const TableSpec& table, const Generation& generation) override {
    const Object wanted = object_at(boost::json::parse(to_bulk_mapping(table)), "/properties");
    Json index = description();
    if (index.is_null()) {
      index = create(url_.text(), {{"settings", Object()}});
    } else if (clash(object_at(index, "/mappings/_meta/regiondb/fields"), wanted)) {
      index = recreate(std::move(index));
    }
    Object made = object_at(index, "/mappings/_meta/regiondb/fields");
    Object added;
    for (const auto& field : wanted) {
      if (has_field(part_of(index, "/mappings"), field.key())) continue;
      added[field.key()] = field.value();
      made[field.key()] = Object{{"type", part_of(field.value(), "/type")}};
    }
    Object meta = object_at(index, "/mappings/_meta");
    meta["regiondb"] = Object{
        {"owner", generation.owner}, {"first_version", generation.first_version}, {"fields", made}};
    ask("PUT", "/_mapping", serialize(Object{{"_meta", meta}, {"properties", added}}));
  }

  Update encode(const Key& key, const Row* row, const Generation& /*generation*/,
                std::int64_t version) override {
    const std::string id = feed_text::document_id_for(key);
    return {id, feed_text::bulk_item("", id, row, version, "external_gte")};
  }

  Receipt send(std::span<const Update> updates, const Generation& generation) override {
    // The whole request is repeated, since versions make that harmless.
    std::string body;
    for (const Update& update : updates) body += update.text;
    for (Patience::Retries retries(http_.patience());;) {
      const Response response = http_.request("POST", url_.text() + "/_bulk", body);
      if (response.status == 413) return {.whole_refusal = "413: it is too large for a request"};
      const Json answer = json_of(response, url_);
      Receipt receipt;
      std::string passing;
      for (std::size_t i = 0; i < updates.size(); ++i) {
        const Update& update = updates[i];
        const Json& item = part_of(
            answer, fmt::format("/items/{}/{}", i, update.row.empty() ? "delete" : "index"));
        const std::int64_t status = number_at(item, "/status");
        const Json& error = part_of(item, "/error");
        // In a repeat of the feed, the index may have a later batch's version already.
        if (error.is_null() || (status == 409 && update.version > generation.first_version))
          continue;
        const std::string problem = fmt::format("{}: {}", status, reason_in(error));
        if (is_passing(status) || status == 404) {
          passing = problem;
        } else if (status == 400 && part_of(error, "/type") != "index_closed_exception") {
          receipt.refusals[update.id] = problem;
        } else {
          fail(ErrorCode::io, "{} answered {}", url_.text(), problem);
        }
      }
      if (passing.empty()) return receipt;
      retries.after(fmt::format("{} answered {}", url_.text(), passing));
    }
  }

  /// By default the server syncs its log before it answers.
  void commit() override { ask_all_shards("/_refresh"); }

  void remove_others(const Generation& generation, std::int64_t kept) override {
    commit();
    if (all_documents() <= kept) return;
    for (Patience::Retries retries(http_.patience()); !sweep(generation);)
      retries.after("the list of the index's documents broke off");
    commit();
  }

 private:
  Json ask(const char* method, const std::string& path, std::string_view body = {}) {
    return json_of(http_.request(method, url_.text() + path, body), url_);
  }

  Json ask_all_shards(const std::string& path) {
    for (Patience::Retries retries(http_.patience());;) {
      Json answer = ask("POST", path);
      if (number_at(answer, "/_shards/failed") == 0) return answer;
      retries.after(fmt::format("some shards of {} did not answer", url_.text()));
    }
  }

  std::int64_t all_documents() { return number_at(ask_all_shards("/_count"), "/count"); }

  /// Its aliases, mappings and settings. Null if there is no such index.
  Json description() {
    const Response response = http_.request("GET", url_.text() + "?flat_settings=true");
    if (response.status == 404) return {};
    const Object indexes = json_of(response, url_).as_object();
    if (indexes.size() != 1 || !part_of(indexes.begin()->value(), "/mappings").is_object())
      fail(ErrorCode::invalid_argument, "{} is not one index of OpenSearch", url_.text());
    name_ = indexes.begin()->key();
    return indexes.begin()->value();
  }

  Json create(const std::string& url, Object definition) {
    // By default it is too low for a wide table, whose texts take two fields each.
    definition["settings"].as_object().emplace("index.mapping.total_fields.limit",
                                               5 * limits::columns);
    const Response response = http_.request("PUT", url, serialize(definition));
    // A refusal may be of a repeat, whose first answer was lost.
    Json index = description();
    if (index.is_null()) json_of(response, url_);
    return index;
  }

  /// No field can change its type. So the index is made anew, with all but our fields.
  Json recreate(Json index) {
    Object& mappings = index.at("mappings").as_object();
    for (const auto& field : object_at(index, "/mappings/_meta/regiondb/fields"))
      mappings["properties"].as_object().erase(field.key().substr(0, field.key().find('.')));
    mappings["_meta"].as_object().erase("regiondb");
    Object settings;
    for (const auto& setting : object_at(index, "/settings")) {
      const std::string_view name = setting.key();
      const bool is_private = name == "index.uuid" || name == "index.creation_date" ||
                              name == "index.provided_name" || name.starts_with("index.version.") ||
                              name.starts_with("index.resize.") || name == "index.history.uuid" ||
                              name.starts_with("index.remote_store.") ||
                              name.starts_with("index.routing.allocation.initial_recovery.");
      if (!is_private) settings[name] = setting.value();
    }
    const std::string url = server_ + '/' + Url::escape(name_);
    const Response deleted = http_.request("DELETE", url);
    if (deleted.status != 404) json_of(deleted, url_);
    return create(url, {{"aliases", object_at(index, "/aliases")},
                        {"mappings", mappings},
                        {"settings", settings}});
  }

  /// Deletes the documents of lower versions, for which there is no query. False if it may have
  /// missed some: a page is lost with its answer, and the whole list when the server restarts.
  bool sweep(const Generation& generation) {
    Json page = ask("POST", "/_search?scroll=10m",
                    R"({"size":5000,"_source":false,"version":true,"sort":["_doc"]})");
    const bool is_whole = number_at(page, "/_shards/failed") == 0;
    for (std::int64_t unseen = number_at(page, "/hits/total/value");;) {
      std::vector<Update> deletions;
      const boost::json::array& hits = array_at(page, "/hits/hits");
      for (const Json& hit : hits) {
        if (number_at(hit, "/_version") >= generation.first_version) continue;
        const std::string id = text_at(hit, "/_id");
        deletions.push_back({.id = id,
                             .text = feed_text::bulk_item("", id, nullptr, generation.first_version,
                                                          "external_gte"),
                             .version = generation.first_version});
      }
      const Receipt receipt = deletions.empty() ? Receipt() : send(deletions, generation);
      if (!receipt.refusals.empty() || !receipt.whole_refusal.empty())
        fail(ErrorCode::io, "{} refused to delete documents that are no rows", url_.text());
      unseen -= std::ssize(hits);
      const std::string scroll = server_ + "/_search/scroll";
      const std::string list = serialize(Object{{"scroll_id", text_at(page, "/_scroll_id")}});
      if (unseen <= 0 || hits.empty()) {
        http_.request("DELETE", scroll, list);
        return is_whole && unseen <= 0;
      }
      const Response next = http_.request("POST", scroll + "?scroll=10m", list);
      if (next.status == 404) return false;
      page = json_of(next, url_);
    }
  }

  Http& http_;
  Url url_;
  std::string server_;
  /// The URL may name an alias of it.
  std::string name_;
};

}  // namespace
}  // namespace regiondb::cli::opensearch

std::unique_ptr<regiondb::cli::Target> regiondb::cli::opensearch_target(Http& http, Url url,
                                                                        const std::string& table) {
  if (url.path.empty()) url.path = '/' + Url::escape(feed_text::index_name_for(table));
  return std::make_unique<opensearch::Index>(http, std::move(url));
}
