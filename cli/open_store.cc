#include "cli/open_store.h"

#include "cli/backend/local.h"
#include "cli/failure.h"

namespace regiondb::cli {

StoreOptions store_options(const Arguments& arguments, StoreOptions defaults) {
  for (const std::string& setting : arguments.all(set_option.name)) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) fail_usage("--set takes NAME=VALUE, not '{}'", setting);
    const Result<void> set = defaults.set(setting.substr(0, equals), setting.substr(equals + 1));
    if (!set.ok()) fail_usage("--set {}: {}", setting, set.error().message);
  }
  return defaults;
}

Store open_store(const Arguments& arguments) {
  return Store::open(arguments["STORE"], store_options(arguments, {.create_if_missing = false}))
      .value();
}

std::unique_ptr<Backend> reach_store(const Arguments& arguments) {
  return reach_store(arguments, store_options(arguments, {.create_if_missing = false}));
}

std::unique_ptr<Backend> reach_store(const Arguments& arguments, const StoreOptions& options) {
  return local_backend(Store::open(arguments["STORE"], options).value());
}

}  // namespace regiondb::cli
