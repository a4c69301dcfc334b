#include "index/prefixes.h"

#include "engine/codec/bytes.h"

namespace regiondb::index {

std::string region_prefix(std::uint64_t table_id, std::string_view start, std::uint64_t region_id) {
  std::string prefix;
  engine::put_number(prefix, table_id);
  engine::put_escaped(prefix, start);
  engine::put_number(prefix, region_id);
  return prefix;
}

engine::Family family_of(const IndexLayout& index) {
  return index.is_global() ? engine::Family::global_index : engine::Family::local_index;
}

std::string index_prefix(const IndexLayout& index, std::string_view region_prefix) {
  return index_prefix(index.entries_id(), index.is_global() ? "" : region_prefix);
}

std::string index_prefix(std::uint64_t local_index_id, std::string_view region_prefix) {
  std::string prefix(region_prefix);
  engine::put_number(prefix, local_index_id);
  return prefix;
}

bool is_of_no_index(std::string_view stored) try {
  engine::take_number(stored);
  engine::take_escaped(stored);
  engine::take_number(stored);
  return engine::take_number(stored) == 0;
} catch (const Exception&) {
  return false;
}

void make_stored_key(const IndexLayout& index, std::string_view region_prefix, std::string_view key,
                     std::string& stored) {
  stored = index.is_global() ? "" : region_prefix;
  engine::put_number(stored, index.entries_id());
  if (index.spec().salt_buckets > 0) stored += index.salt(key);
  stored += key;
}

}  // namespace regiondb::index
