#include "cli/new_store.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "cli/backend/local.h"
#include "cli/failure.h"
#include "cli/file.h"
#include "cli/open_store.h"
#include "cli/output/console.h"

namespace regiondb::cli {
namespace {

namespace fs = std::filesystem;

/// Where a path will lead once its folders are made: `new/../old` exists even though `new` does
/// not.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical("." / path, error);
  return error ? path : place;
}

bool is_missing(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
}

/// None if it cannot be read.
std::set<fs::path> names_in(const fs::path& directory) {
  std::set<fs::path> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(directory, ignored)) {
    names.insert(entry.path().filename());
  }
  names.erase("lost+found");
  return names;
}

/// A store that this run makes, and can take back.
class NewStore {
 public:
  explicit NewStore(const fs::path& directory) : directory_(directory) {
    fs::path folder;
    for (const fs::path& part : directory) {
      const fs::path place = resolved(folder /= part);
      if (is_missing(place)) new_folders_.insert(new_folders_.begin(), place);
    }
  }

  const Store& open(const StoreOptions& options) {
    store_ = Store::open(directory_, options).value();
    first_files_ = names_in(directory_);
    return *store_;
  }

  /// Closes and removes it, unless it holds something or another process has been there.
  bool take_back() {
    if (store_ && holds_something()) return false;
    store_.reset();
    if (!remove_files()) return false;
    // This spares any folder that is not empty.
    for (const fs::path& folder : new_folders_) rmdir(folder.c_str());
    return true;
  }

 private:
  [[nodiscard]] bool holds_something() const {
    if (!store_->tables().empty()) return true;
    const Result<FeedPosition> feed = store_->feed_position();
    return feed.ok() && feed.value().sequence > 0;
  }

  /// Working and closing add only these files. Each further opening would add a MANIFEST.
  [[nodiscard]] bool is_own(const fs::path& name) const {
    const bool numbered = name.stem().string().find_first_not_of("0123456789") == std::string::npos;
    return first_files_.contains(name) || name == "SEAL" ||
           (numbered && (name.extension() == ".sst" || name.extension() == ".log"));
  }

  [[nodiscard]] bool remove_files() const {
    if (names_in(directory_).empty()) return true;
    // The lock that each opener of a store takes.
    const std::optional<File> lock = File::try_lock(directory_);
    if (!lock) return false;
    const std::set<fs::path> names = names_in(directory_);
    const bool unfinished = names.contains("REGIONDB.new");
    if (!unfinished &&
        !std::ranges::all_of(names, [&](const auto& name) { return is_own(name); })) {
      return false;
    }
    std::error_code error;
    return std::ranges::all_of(names, [&](const fs::path& name) {
      fs::remove_all(directory_ / name, error);
      return !error;
    });
  }

  fs::path directory_;
  /// The deepest first.
  std::vector<fs::path> new_folders_;
  std::set<fs::path> first_files_;
  std::optional<Store> store_;
};

}  // namespace

bool is_vacant(const fs::path& directory) {
  if (is_cluster_address(directory)) return false;
  const fs::path place = resolved(directory);
  return is_missing(place) || (access((place / ".").c_str(), R_OK) == 0 && names_in(place).empty());
}

void with_store(const fs::path& directory, const StoreOptions& options,
                const std::function<bool(const Store&)>& work) {
  if (!is_vacant(directory)) {
    work(open_store(directory, options));
    return;
  }
  NewStore store(directory);
  const std::string news =
      fmt::format("there was no store at {}, and none is left", directory.string());
  try {
    if (work(store.open(options))) return;
  } catch (const Exception& failure) {
    if (!store.take_back()) throw;
    fail(failure.error().code, "{}; {}", failure.what(), news);
  } catch (...) {
    store.take_back();
    throw;
  }
  if (store.take_back()) tell("note: " + news);
}

void with_backend(const Arguments& arguments, const StoreOptions& options,
                  const std::function<bool(Backend&)>& work) {
  if (!is_vacant(arguments["STORE"])) {
    work(*reach_store(arguments, options));
    return;
  }
  with_store(arguments["STORE"], options,
             [&](const Store& store) { return work(*local_backend(store)); });
}

}  // namespace regiondb::cli
