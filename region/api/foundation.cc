#include "region/api/foundation.h"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/catalog/own_catalog.h"

namespace regiondb {

bool is_cluster_address(const std::filesystem::path& place) {
  // Near misses too, which would otherwise become folders with a password in their names.
  return std::ranges::any_of(
      std::array<std::string_view, 3>{"mongodb:/", "mongodb+srv:/", "mongo://"},
      [&](std::string_view start) {
        return ::strncasecmp(place.c_str(), start.data(), start.size()) == 0;
      });
}

namespace region {

Foundation lay_foundation(const std::filesystem::path& place, const StoreOptions& options,
                          const Hooks& hooks, const std::stop_token& closing) {
  Foundation foundation;
  if (!is_cluster_address(place)) {
    foundation.storage = std::make_unique<engine::RocksStorage>(place, options, hooks.env);
    foundation.catalog =
        std::make_unique<OwnCatalog>(*foundation.storage, options.read_only, options.clock);
    return foundation;
  }
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(&lay_foundation), &library);
  void* const module = ::dlopen(
      std::filesystem::path(library.dli_fname).replace_filename(REGIONDB_CLUSTER_MODULE).c_str(),
      RTLD_NOW);
  void* const entry = module != nullptr ? ::dlsym(module, "regiondb_open_cluster") : nullptr;
  if (entry == nullptr) {
    engine::fail(ErrorCode::unsupported,
                 "a store on a cluster needs regiondb's MongoDB module, which is built where "
                 "libmongoc is installed: {}",
                 ::dlerror());
  }
  reinterpret_cast<decltype(&regiondb_open_cluster)>(entry)(place, options, closing, foundation);
  return foundation;
}

}  // namespace region
}  // namespace regiondb
