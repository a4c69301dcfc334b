#include "cli/open_store.h"

#include "cli/backend/local.h"
#include "cli/backend/served.h"
#include "cli/backend/socket.h"
#include "cli/failure.h"

namespace regiondb::cli {
namespace {

bool is_in_use(const Result<Store>& store) {
  return !store.ok() && store.error().code == ErrorCode::in_use;
}

[[noreturn]] void fail_as_unserved(const Error& error, const std::string& directory) {
  fail(error.code,
       "{}; to share it, serve it: with 'regiondb serve {}' once it is closed, or with a "
       "regiondb::Server in the program that has it open",
       error.message, directory);
}

}  // namespace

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
  return open_store(arguments["STORE"], store_options(arguments, {.create_if_missing = false}));
}

Store open_store(const std::string& directory, const StoreOptions& options) {
  Result<Store> store = Store::open(directory, options);
  if (!is_in_use(store)) return std::move(store).value();
  if (!StoreSocket(directory).is_served()) fail_as_unserved(store.error(), directory);
  fail(ErrorCode::in_use,
       "the store {} is in use: it is being served, and this command must open it itself; stop "
       "the server first",
       directory);
}

std::unique_ptr<Backend> reach_store(const Arguments& arguments) {
  return reach_store(arguments, store_options(arguments, {.create_if_missing = false}));
}

std::unique_ptr<Backend> reach_store(const Arguments& arguments, const StoreOptions& options) {
  const std::string& directory = arguments["STORE"];
  Result<Store> store = Store::open(directory, options);
  if (!is_in_use(store)) return local_backend(std::move(store).value());
  std::unique_ptr<Backend> served = served_backend(directory);
  if (!served) fail_as_unserved(store.error(), directory);
  if (arguments.has(set_option.name)) {
    fail(ErrorCode::in_use,
         "the store {} is being served, with the options that its server gave it; leave out "
         "--set, or stop the server first",
         directory);
  }
  return served;
}

}  // namespace regiondb::cli
