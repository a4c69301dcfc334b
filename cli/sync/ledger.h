#pragma once

// What `sync` keeps in files.

#include <filesystem>
#include <optional>
#include <string>

#include "cli/file.h"
#include "cli/sync/target.h"
#include "regiondb/feed.h"

namespace regiondb::cli {

/// How far one target has come.
struct Bookmark {
  /// The table's name on the command line, and at `position`.
  std::string given_name{};
  std::string table{};
  Generation generation{};
  /// That of the generation's snapshot.
  std::uint64_t first_sequence = 0;
  /// The target has everything up to here.
  FeedPosition position{};
  /// It then has at least so many documents, unless it has lost some.
  std::int64_t documents = 0;
};

/// One target's file in a folder of bookmarks.
class BookmarkFile {
 public:
  BookmarkFile(const std::filesystem::path& folder, const Url& target);

  /// Fails if another process has it. Call it before `save`.
  void lock();
  /// Empty if there is none that can be read.
  [[nodiscard]] std::optional<Bookmark> load() const;
  void save(const Bookmark& bookmark) const;

 private:
  std::string url_;
  std::filesystem::path path_;
  std::optional<File> lock_;
};

/// Makes the file if need be, and returns once the text is on disk.
void append_durably(const std::string& path, std::string_view text);

}  // namespace regiondb::cli
