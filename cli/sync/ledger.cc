#include "cli/sync/ledger.h"

#include <unistd.h>

#include <fstream>
#include <iomanip>
#include <sstream>

#include "cli/failure.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli {

BookmarkFile::BookmarkFile(const std::filesystem::path& folder, const Url& target)
    : url_(target.text()), path_(folder / feed_text::uuid_of(url_)) {}

void BookmarkFile::lock() {
  std::error_code cause;
  create_directory(path_.parent_path(), cause);
  if (cause) {
    fail(ErrorCode::io, "cannot make {}: {}; --state names another folder",
         path_.parent_path().string(), cause.message());
  }
  const std::string path = path_.string() + ".lock";
  append_durably(path, "");
  lock_ = File::try_lock(path);
  if (!lock_) fail(ErrorCode::in_use, "another sync is sending to {}", url_);
}

std::optional<Bookmark> BookmarkFile::load() const {
  Bookmark mark;
  std::string url;
  std::string position;
  std::string end;
  std::ifstream(path_) >> url >> position >> std::quoted(mark.given_name) >>
      std::quoted(mark.table) >> mark.generation.owner >> mark.generation.first_version >>
      mark.first_sequence >> mark.documents >> end;
  const Result<FeedPosition> parsed = FeedPosition::parse(position);
  if (end != "end" || !parsed.ok()) return std::nullopt;
  mark.position = parsed.value();
  return mark;
}

void BookmarkFile::save(const Bookmark& mark) const {
  std::ostringstream text;
  text << url_ << '\n'
       << mark.position.to_string() << '\n'
       << std::quoted(mark.given_name) << ' ' << std::quoted(mark.table) << '\n'
       << mark.generation.owner << ' ' << mark.generation.first_version << ' '
       << mark.first_sequence << ' ' << mark.documents << "\nend\n";
  // The folder needs no sync: the earlier bookmark only repeats work.
  const std::string fresh = path_.string() + ".new";
  std::remove(fresh.c_str());
  append_durably(fresh, text.str());
  if (std::rename(fresh.c_str(), path_.c_str()) != 0) fail_system("write", path_.string());
}

void append_durably(const std::string& path, std::string_view text) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "ab"),
                                                             std::fclose);
  // A pipe or a terminal cannot be synced.
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 || (fsync(fileno(file.get())) != 0 && errno != EINVAL)) {
    fail_system("write", path);
  }
}

}  // namespace regiondb::cli
