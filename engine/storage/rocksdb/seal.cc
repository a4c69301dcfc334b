#include "engine/storage/rocksdb/seal.h"

#include <rocksdb/env.h>
#include <xxhash.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/failure.h"
#include "engine/storage/rocksdb/database.h"

namespace regiondb::engine {
namespace {

constexpr std::string_view seal_name = "SEAL";

std::string contents_of(const std::filesystem::path& file, rocksdb::Env& env) {
  std::string bytes;
  check(rocksdb::ReadFileToString(&env, file, &bytes));
  return bytes;
}

std::string manifest_name(const std::filesystem::path& store, rocksdb::Env& env) {
  const std::string line = contents_of(store / "CURRENT", env);
  return line.substr(0, line.find('\n'));
}

std::string seal_of(const std::filesystem::path& manifest, rocksdb::Env& env) {
  const std::string bytes = contents_of(manifest, env);
  return fmt::format("{} {:016x}\n", manifest.filename().string(),
                     XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace

void seal(const std::filesystem::path& store, rocksdb::Env& env) {
  check(rocksdb::WriteStringToFile(&env, seal_of(store / manifest_name(store, env), env),
                                   store / seal_name));
}

void check_seal(const std::filesystem::path& store, rocksdb::Env& env) {
  std::vector<std::string> names;
  check(env.GetChildren(store, &names));
  const std::string manifest = manifest_name(store, env);
  const std::string found =
      std::ranges::count(names, seal_name) > 0 ? contents_of(store / seal_name, env) : "";

  if (found.starts_with(manifest + ' ') && found.ends_with('\n')) {
    if (found == seal_of(store / manifest, env)) return;
    fail(ErrorCode::corruption, "{} is damaged, or else the file {} that holds its checksum",
         (store / manifest).string(), seal_name);
  }
  if (std::ranges::none_of(names, [](const std::string& name) { return name.ends_with(".log"); })) {
    fail(ErrorCode::corruption,
         "the store {} was not closed, and the file *.log that holds its latest writes is missing",
         store.string());
  }
}

}  // namespace regiondb::engine
