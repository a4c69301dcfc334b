#pragma once

#include <cstddef>

/// Input past one of these is refused with `limit_exceeded`. Later releases may raise them.
namespace regiondb::limits {

/// A primary key, and an index entry's indexed values, each as encoded.
inline constexpr std::size_t key_bytes = std::size_t{64} << 10;
/// A row's other columns as packed, and any one computed value.
inline constexpr std::size_t row_bytes = std::size_t{32} << 20;
/// One row's entries in one search index, where each word repeats the key and the included columns.
inline constexpr std::size_t search_entries_bytes = std::size_t{256} << 20;
inline constexpr std::size_t statement_bytes = std::size_t{64} << 20;
/// Levels of an expression or a query. A chain of ANDs or of ORs, or an IN list, is one level.
inline constexpr std::size_t nesting = 250;
/// The values, names and operators of one expression, or of all those in one statement.
inline constexpr std::size_t terms = 2'000'000;
/// The tables, views and subqueries of one FROM.
inline constexpr std::size_t joined_tables = 128;
/// The queries in one chain of UNION, INTERSECT and EXCEPT.
inline constexpr std::size_t set_operands = 2000;
/// How often one statement may read views and queries of WITH, also through each other.
inline constexpr std::size_t view_uses = 1000;
/// The characters between two `%` of a LIKE pattern, if a `_` is among them.
inline constexpr std::size_t like_characters = 10'000;
/// The terms of a search with phrases and operators.
inline constexpr std::size_t search_bytes = 10'000;
inline constexpr std::size_t name_bytes = 1024;
/// Of a table. Also of a query, and its aggregates, and its keys in GROUP BY or ORDER BY.
inline constexpr std::size_t columns = 2000;
/// For each table.
inline constexpr std::size_t indexes = 64;
inline constexpr std::size_t regions = 4096;
inline constexpr std::size_t salt_buckets = 256;
/// The parts of a primary key or of an index key.
inline constexpr std::size_t key_parts = 64;
/// Of a table's Retention. The seconds are over three thousand years.
inline constexpr std::size_t ttl_seconds = 100'000'000'000;
inline constexpr std::size_t versions = 100'000;

}  // namespace regiondb::limits
