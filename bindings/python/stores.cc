#include "bindings/python/stores.h"

#include <pthread.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <list>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>

#include "bindings/python/errors.h"

namespace regiondb::python {
namespace {

/// Unlike a path, it is the same through any link, and differs once the directory is made anew.
using Identity = std::optional<std::pair<dev_t, ino_t>>;

Identity identity_of(const std::filesystem::path& directory) {
  struct stat status{};
  if (::stat(directory.c_str(), &status) != 0) return {};
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

struct StoreShare::Open {
  Store store;
  Identity identity;
  Settings settings;
  std::size_t shares = 0;
};

namespace {

struct Registry {
  /// Held while a store opens or closes, so that the next to come does not find it in use.
  std::mutex mutex;
  std::list<StoreShare::Open> stores;
};

bool forked = false;

/// Never destroyed, as a forked child must leave its parent's stores alone.
Registry& registry() {
  static Registry* const only = [] {
    ::pthread_atfork(nullptr, nullptr, [] { forked = true; });
    return new Registry;
  }();
  return *only;
}

void exit_at_once(int status, void* /*unused*/) {
  std::fflush(nullptr);
  std::_Exit(status);
}

void check_same(const Settings& wanted, const Settings& present) {
  for (const auto& [name, value] : wanted) {
    const auto found = present.find(name);
    if (found != present.end() && found->second == value) continue;
    std::string message = "this process has the store open already, and not with ";
    fail(ErrorCode::in_use, message.append(name).append("=").append(value));
  }
}

}  // namespace

StoreShare::StoreShare(const std::filesystem::path& directory, const Settings& settings) {
  refuse_if_forked();
  // DB-API begins transactions unasked, and a program that only reads seldom ends them.
  StoreOptions options{.widen_read_sets = true};
  for (const auto& [name, value] : settings) options.set(name, value).value();

  auto& [mutex, stores] = registry();
  const std::lock_guard lock(mutex);
  const Identity identity = identity_of(directory);
  for (Open& open : stores) {
    if (identity && open.identity == identity) open_ = &open;
  }
  if (open_ == nullptr) {
    // The program may change its working directory.
    const bool is_path = !directory.empty() && !is_cluster_address(directory);
    Store store = Store::open(is_path ? absolute(directory) : directory, options).value();
    open_ = &stores.emplace_back(Open{std::move(store), identity_of(directory), settings});
  }
  check_same(settings, open_->settings);
  ++open_->shares;
}

StoreShare::~StoreShare() { std::ignore = release(); }

const Store& StoreShare::store() const { return open_->store; }

Result<void> StoreShare::release() {
  if (open_ == nullptr) return {};
  const std::lock_guard lock(registry().mutex);
  Open* const open = std::exchange(open_, nullptr);
  if (--open->shares > 0) return {};
  Result<void> closed = open->store.close();
  registry().stores.remove_if([&](const Open& each) { return &each == open; });
  return closed;
}

bool is_forked() { return forked; }

void refuse_if_forked() {
  if (!forked) return;
  throw Unusable(
      "this process was forked after a store was opened, and so cannot use any; fork before the "
      "first connect, or use multiprocessing's \"spawn\"");
}

void close_all_stores() {
  if (forked) {
    // RocksDB's static destructors would wait for threads that only the parent has.
    ::on_exit(exit_at_once, nullptr);
    return;
  }
  const std::lock_guard lock(registry().mutex);
  for (const StoreShare::Open& open : registry().stores) std::ignore = open.store.close();
}

}  // namespace regiondb::python
