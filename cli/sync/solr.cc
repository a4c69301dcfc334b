#include <fmt/format.h>

#include <set>

#include "cli/sync/answers.h"
#include "cli/sync/solr_fields.h"
#include "cli/sync/target.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli::solr {
namespace {

using feed_text::string_json;

struct CoreSchema {
  std::string unique_key{};
  std::set<std::string> types{};
  /// Each one's type, by its name or pattern.
  std::map<std::string, std::string> fields{};
};

/// Commands for the Schema API that give a schema the fields that it lacks.
class SchemaEdit {
 public:
  explicit SchemaEdit(CoreSchema schema) : schema_(std::move(schema)) {}

  void require(const std::string& field, const FieldType& type) {
    const std::string type_name = fmt::format("{}{}", type_prefix, type.name);
    const auto known = schema_.fields.find(field);
    const bool exists = known != schema_.fields.end();
    if (exists && (known->second == type_name || !known->second.starts_with(type_prefix))) return;
    if (schema_.types.insert(type_name).second) {
      commands_.push_back(
          fmt::format(R"("add-field-type":{{"name":"{}",{}}})", type_name, type.definition));
    }
    retypes_ = retypes_ || exists;
    commands_.push_back(fmt::format(R"("{}-{}field":{{"name":"{}","type":"{}"}})",
                                    exists ? "replace" : "add",
                                    field.starts_with('*') ? "dynamic-" : "", field, type_name));
  }

  [[nodiscard]] bool empty() const { return commands_.empty(); }
  [[nodiscard]] bool retypes() const { return retypes_; }
  [[nodiscard]] std::string json() const {
    return '{' + feed_text::joined_json(commands_, std::identity()) + '}';
  }

 private:
  CoreSchema schema_;
  std::vector<std::string> commands_;
  bool retypes_ = false;
};

class Core final : public Target {
 public:
  Core(Http& http, Url url) : http_(http), url_(std::move(url)) {}

  [[nodiscard]] const Url& url() const override { return url_; }

  bool belongs_to_another(const std::string& owner) override {
    const bool has_stamps = schema().fields.contains(std::string(stamp_field));
    commit();
    return found("*:*") > 0 && (!has_stamps || found(stamped(owner + '*')) == 0);
  }

  std::int64_t count(const Generation& generation) override {
    // A core that has been made anew lacks the field, and would refuse the query.
    const Response field = call("GET", fmt::format("/schema/fields/{}?wt=json", stamp_field));
    return field.status == 404 ? 0 : found(stamped(stamp_of(generation)));
  }

  void prepare(const TableSpec& table, const Generation& /*generation*/) override {
    // A refusal may be of a repeat, whose first answer was lost. The second look tells.
    for (bool is_last : {false, true}) {
      SchemaEdit edit(schema());
      edit.require(std::string(stamp_field), stamp_type);
      edit.require(fmt::format("*{}", exact_suffix), exact_type);
      for (const Column& column : table.columns)
        edit.require(field_for(column.name, unique_key()), type_for(column.type));
      if (edit.empty()) return;
      // Only that makes Lucene forget what kind a field was.
      if (edit.retypes()) remove("*:*");
      const Response response = call("POST", "/schema?wt=json", edit.json());
      if (response.ok() || is_last) return void(json_of(response, url_));
    }
  }

  Update encode(const Key& key, const Row* row, const Generation& generation,
                std::int64_t /*version*/) override {
    const std::string id = id_for(key);
    if (row == nullptr) return {id, fmt::format(R"("delete":{{"id":{}}})", string_json(id))};
    return {id, fmt::format(R"("add":{{"doc":{{{}:{},"{}":"{}"{}}}}})", string_json(unique_key()),
                            string_json(id), stamp_field, stamp_of(generation),
                            members_for(*row, unique_key()))};
  }

  /// Solr stops at the first document that it refuses, and tells only of that.
  Receipt send(std::span<const Update> updates, const Generation& /*generation*/) override {
    const Response response =
        update('{' + feed_text::joined_json(updates, std::mem_fn(&Update::text)) + '}');
    if (response.status == 400 || response.status == 413)
      return {.whole_refusal = fmt::format("{}: {}", response.status, reason_in(response))};
    const boost::json::value answer = json_of(response, url_);
    number_at(answer, "/responseHeader/status");
    return {};
  }

  void commit() override { json_of(update(R"({"commit":{}})"), url_); }

  void remove_others(const Generation& generation, std::int64_t /*kept*/) override {
    remove("*:* -" + stamped(stamp_of(generation)));
  }

 private:
  static std::string stamp_of(const Generation& generation) {
    return fmt::format("{}-{}", generation.owner, generation.first_version);
  }
  static std::string stamped(std::string_view stamp) {
    return fmt::format("{}:{}", stamp_field, stamp);
  }

  Response call(const char* method, const std::string& path, std::string_view body = {}) {
    return http_.request(method, url_.text() + path, body);
  }

  /// `maxErrors` keeps a TolerantUpdateProcessor from hiding a refusal.
  Response update(std::string_view commands) {
    return call("POST", "/update?wt=json&maxErrors=0", commands);
  }

  void remove(const std::string& query) {
    json_of(update(fmt::format(R"({{"delete":{{"query":"{}"}}}})", query)), url_);
    commit();
  }

  /// In SolrCloud, other replicas may lag behind their leaders.
  std::int64_t found(const std::string& query) {
    const std::string path =
        "/select?wt=json&rows=0&defType=lucene&shards.preference=replica.leader:true&q=";
    return number_at(json_of(call("GET", path + Url::escape(query)), url_), "/response/numFound");
  }

  CoreSchema schema() {
    const boost::json::value answer = json_of(call("GET", "/schema?wt=json"), url_);
    CoreSchema schema{text_at(answer, "/schema/uniqueKey")};
    for (const boost::json::value& type : array_at(answer, "/schema/fieldTypes"))
      schema.types.insert(text_at(type, "/name"));
    for (const char* list : {"/schema/fields", "/schema/dynamicFields"}) {
      for (const boost::json::value& field : array_at(answer, list))
        schema.fields[text_at(field, "/name")] = text_at(field, "/type");
    }
    unique_key_ = schema.unique_key;
    return schema;
  }

  std::string unique_key() { return unique_key_.empty() ? schema().unique_key : unique_key_; }

  Http& http_;
  Url url_;
  std::string unique_key_;
};

}  // namespace
}  // namespace regiondb::cli::solr

std::unique_ptr<regiondb::cli::Target> regiondb::cli::solr_target(Http& http, Url url,
                                                                  const std::string& table) {
  if (url.path.empty() || url.path == "/solr")
    url.path = "/solr/" + Url::escape(feed_text::index_name_for(table));
  return std::make_unique<solr::Core>(http, std::move(url));
}
