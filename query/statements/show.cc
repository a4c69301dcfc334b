#include <algorithm>
#include <chrono>

#include "engine/expression/sql_text.h"
#include "query/statements/spelling.h"
#include "query/statements/statements.h"

namespace regiondb::query {
namespace {

using engine::sql_name;

std::string table_sql(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == 0 || dot >= name.size() - 1) return sql_name(name);
  return sql_name(name.substr(0, dot)) + "." + sql_name(name.substr(dot + 1));
}

std::string with_direction(const std::string& sql, Direction direction) {
  return direction == Direction::descending ? sql + " DESC" : sql;
}

std::string column_sql(const Column& column) {
  std::string sql = column.family.empty() ? "" : sql_name(column.family) + ".";
  sql += sql_name(column.name) + " " + column.type.to_sql();
  if (!column.nullable) sql += " NOT NULL";
  if (!column.default_value.is_null()) sql += " DEFAULT " + column.default_value.to_sql();
  return sql;
}

std::string create_table_sql(const TableSpec& table) {
  const auto key_sql = [](const KeyColumn& part) {
    return with_direction(sql_name(part.name), part.direction);
  };
  Lines options;
  if (table.salt_buckets > 0) options.push_back(fmt::format("SALT_BUCKETS={}", table.salt_buckets));
  if (table.multi_tenant) options.emplace_back("MULTI_TENANT=true");
  if (table.max_region_bytes != TableSpec().max_region_bytes) {
    options.push_back(fmt::format("MAX_REGION_BYTES={}", table.max_region_bytes));
  }
  if (table.change_feed) options.emplace_back("CHANGE_FEED=true");
  const Retention& retention = table.retention;
  if (retention.ttl) options.push_back(fmt::format("TTL={}", retention.ttl->count()));
  if (!retention.ttl_column.empty())
    options.push_back("TTL_COLUMN=" + sql_name(retention.ttl_column));
  if (retention.versions > 1) options.push_back(fmt::format("VERSIONS={}", retention.versions));
  if (retention.keep_deleted) options.emplace_back("KEEP_DELETED_CELLS=true");
  return fmt::format("CREATE TABLE {} ({}, PRIMARY KEY ({})){}{};", table_sql(table.name),
                     joined(table.columns, column_sql), joined(table.key, key_sql),
                     options.empty() ? "" : " ", joined(options, std::identity()));
}

std::string create_index_sql(const IndexSpec& index, std::string_view table) {
  const auto key_sql = [](const IndexKey& part) {
    return with_direction(part.expression.to_sql(), part.direction);
  };
  std::string sql = index.unique ? "CREATE UNIQUE " : "CREATE ";
  if (index.kind != IndexKind::global) sql += index.kind == IndexKind::local ? "LOCAL " : "SEARCH ";
  sql += fmt::format("INDEX {} ON {} ({})", sql_name(index.name), table_sql(table),
                     joined(index.key, key_sql));
  if (!index.include.empty()) sql += " INCLUDE (" + joined(index.include, sql_name) + ")";
  if (index.where) sql += " WHERE " + index.where->to_sql();
  if (index.salt_buckets > 0) sql += fmt::format(" SALT_BUCKETS={}", index.salt_buckets);
  return sql + ";";
}

Outcome show_tables(const Store& store) {
  std::vector<Key> rows;
  for (const Table& table : store.tables()) rows.push_back({table.name()});
  return listed_outcome({{"name", Type::varchar()}}, std::move(rows));
}

Outcome show_create_table(const Schema& schema) {
  std::vector<Key> rows = {{create_table_sql(schema.table)}};
  for (const IndexInfo& index : schema.indexes) {
    rows.push_back({create_index_sql(index.spec, schema.table.name)});
    if (index.state == IndexState::inactive || index.state == IndexState::disabled) {
      rows.push_back({fmt::format("ALTER INDEX {} ON {} {};", sql_name(index.spec.name),
                                  table_sql(schema.table.name),
                                  index.state == IndexState::inactive ? "UNUSABLE" : "DISABLE")});
    }
  }
  return listed_outcome({{"statement", Type::varchar()}}, std::move(rows));
}

Outcome show_indexes(const Relation& relation) {
  const std::vector<IndexStatistics> all = relation.table.index_statistics().value();
  std::vector<Key> rows;
  for (const IndexInfo& index : relation.schema->indexes) {
    const auto figures = std::ranges::find(all, index.spec.name, &IndexStatistics::name);
    if (figures == all.end()) continue;  // Dropped meanwhile.
    rows.push_back({index.spec.name, name_of(index.spec.kind), to_string(index.state),
                    figures->build_progress, figures->stored_bytes, figures->scans,
                    figures->entries_written, figures->bytes_written,
                    index.failure.empty() ? Value() : Value(index.failure)});
  }
  return listed_outcome({{"name", Type::varchar()},
                         {"kind", Type::varchar()},
                         {"state", Type::varchar()},
                         {"build_progress", Type::float64()},
                         {"stored_bytes", Type::bigint()},
                         {"scans", Type::bigint()},
                         {"entries_written", Type::bigint()},
                         {"bytes_written", Type::bigint()},
                         {"failure", Type::varchar()}},
                        std::move(rows));
}

Outcome show_regions(const Table& table) {
  const auto boundary = [](const Key& point) {
    if (point.empty()) return Value();
    return Value("(" + joined(point, [](const Value& part) { return part.to_sql(); }) + ")");
  };
  std::vector<Key> rows;
  for (const RegionInfo& region : table.regions().value()) {
    rows.push_back({region.id, boundary(region.start), boundary(region.end), region.row_bytes,
                    region.writes, region.automatic});
  }
  return listed_outcome({{"id", Type::bigint()},
                         {"start", Type::varchar()},
                         {"end", Type::varchar()},
                         {"row_bytes", Type::bigint()},
                         {"writes", Type::bigint()},
                         {"automatic", Type::boolean()}},
                        std::move(rows));
}

Outcome show_stats(const Statistics& figures) {
  std::vector<Key> rows;
  const auto add = [&](std::string name, auto value) {
    rows.push_back({std::move(name), static_cast<double>(value)});
  };
  const auto add_time = [&](const std::string& name, std::chrono::nanoseconds time) {
    add(name + "_microseconds", std::chrono::duration<double, std::micro>(time).count());
  };
  const auto add_disk = [&](const std::string& name, const DiskBytes& bytes) {
    add(name + "_log_bytes", bytes.log);
    add(name + "_flush_bytes", bytes.flush);
    add(name + "_compaction_bytes", bytes.compaction);
    add(name + "_ingestion_bytes", bytes.ingestion);
  };
  const auto add_latency = [&](const std::string& name, const Latency& latency) {
    add(name + "s", latency.count);
    add_time(name + "_p50", latency.p50);
    add_time(name + "_p99", latency.p99);
    add_time(name + "_p999", latency.p999);
    add_time(name + "_max", latency.max);
  };
  add("rows_written", figures.rows_written);
  add("row_bytes_written", figures.row_bytes_written);
  add("entries_written", figures.entries_written);
  add("write_amplification", figures.write_amplification());
  add("disk_bytes", figures.disk_bytes());
  add_disk("rows", figures.rows);
  add_disk("entries", figures.entries);
  add_disk("other", figures.other);
  add("spilled_bytes", figures.spilled_bytes);
  add("cache_hits", figures.cache_hits);
  add("cache_misses", figures.cache_misses);
  add_time("stalled", figures.stalled);
  add("filter_bytes", figures.filter_bytes);
  add("splits", figures.splits);
  add("merges", figures.merges);
  add_latency("write", figures.writes);
  add_latency("get", figures.gets);
  add_latency("scan", figures.scans);
  add("rows_swept", figures.rows_swept);
  return listed_outcome({{"name", Type::varchar()}, {"value", Type::float64()}}, std::move(rows));
}

}  // namespace

Outcome run_show(const Show& show, Context& context) {
  if (show.kind == Show::Kind::tables) return show_tables(context.store());
  if (show.kind == Show::Kind::create_table) {
    return show_create_table(*Relation(show.table, context).schema);
  }
  refuse_to_tenant(context, "see figures of whole tables");
  if (show.kind == Show::Kind::stats) return show_stats(context.store().statistics());
  const Relation relation(show.table, context);
  return show.kind == Show::Kind::indexes ? show_indexes(relation) : show_regions(relation.table);
}

}  // namespace regiondb::query
