#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>

namespace regiondb::test {

/// With REGIONDB_CLUSTER set to the address that scripts/cluster prints, tests run there.
inline bool is_on_a_cluster() { return std::getenv("REGIONDB_CLUSTER") != nullptr; }

/// The directory, or the store on that cluster which stands for it.
inline std::filesystem::path place_for(const std::filesystem::path& directory) {
  const char* const address = std::getenv("REGIONDB_CLUSTER");
  if (address == nullptr) return directory;
  return address + ("-" + std::to_string(std::hash<std::string>()(directory)));
}

}  // namespace regiondb::test
