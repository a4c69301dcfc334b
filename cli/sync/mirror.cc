#include "cli/sync/mirror.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "cli/output/text.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli {
namespace {

/// Only a new generation can bring the target in step.
struct Outdated {
  /// Empty if it is no news.
  std::string cause{};
};

bool is_same_table(std::string_view a, std::string_view b) {
  return a == b || fold_case(a) == fold_case(b);
}

std::string owner_for(std::string_view table) { return feed_text::uuid_of(fold_case(table)); }

bool renames(const ChangeBatch& batch, std::string_view table) {
  return batch.table && batch.table->kind == TableChange::Kind::rename_table &&
         is_same_table(batch.table->old_name, table);
}

bool concerns(const ChangeBatch& batch, std::string_view table) {
  if (batch.table) return is_same_table(batch.table->table.name, table) || renames(batch, table);
  return std::ranges::any_of(batch.rows,
                             [&](const RowChange& row) { return is_same_table(row.table, table); });
}

std::int64_t version_at(const Bookmark& mark) {
  return mark.generation.first_version +
         static_cast<std::int64_t>(mark.position.sequence - mark.first_sequence);
}

void read_feed(Backend& store, const FeedPosition& after,
               const std::function<void(const ChangeBatch&)>& visit) {
  if (store.feed_position().history != after.history)
    throw Outdated{"the store has another history than the saved position"};
  try {
    store.changes(after, /*follow=*/false, visit);
  } catch (const Exception& failure) {
    if (failure.error().code != ErrorCode::out_of_range) throw;
    throw Outdated{"the feed does not have the changes after " + after.to_string()};
  }
}

}  // namespace

std::string standing_of(const FeedPosition& position, const FeedPosition& last) {
  if (last.history != position.history)
    return fmt::format("at position {}, which is of another history", position.to_string());
  const std::uint64_t lag = last.sequence - std::min(last.sequence, position.sequence);
  return fmt::format("at position {}, lag {}", position.to_string(),
                     counted(lag, "batch", "batches"));
}

Mirror::Mirror(Target& target, const BookmarkFile& file, Patience& patience, MirrorOptions options)
    : target_(target),
      file_(file),
      patience_(patience),
      options_(std::move(options)),
      bookmark_(file.load()) {}

void Mirror::catch_up(Backend& store) {
  // A load that has failed may have left one.
  store.release_snapshot();
  try {
    if (!is_checked_) {
      const TableSpec table = find_table(store);
      check_target(store, table);
      // A store that was closed has yet to sweep what has expired.
      if (table.retention.ttl) store.wait_for_background_work({});
      if (!table.change_feed) throw Outdated{"table " + table.name + " has no CHANGE_FEED"};
      if (options_.reload || !bookmark_ || !is_same_table(bookmark_->table, table.name))
        throw Outdated();
      // The target may be a new one, without our fields.
      if (bookmark_->documents <= 0) throw Outdated();
    }
    follow(store);
  } catch (const Outdated& outdated) {
    if (!outdated.cause.empty()) tell("note: sending the whole table, because " + outdated.cause);
    load(store);
  }
  is_checked_ = true;
}

std::string Mirror::report(Backend& store) {
  const SentTally tally = std::exchange(tally_, {});
  return fmt::format("sent {} and {}{}; {}", counted(tally.rows, "row"),
                     counted(tally.deletions, "deletion"),
                     tally.rejects > 0 ? ", and rejected " + counted(tally.rejects, "row") : "",
                     standing_of(bookmark_->position, store.feed_position()));
}

std::string Mirror::current_name(Backend& store) const {
  std::string name = bookmark_->table;
  try {
    read_feed(store, bookmark_->position, [&](const ChangeBatch& batch) {
      if (renames(batch, name)) name = batch.table->table.name;
    });
  } catch (const Outdated&) {
    return bookmark_->table;
  }
  return name;
}

TableSpec Mirror::find_table(Backend& store) const {
  Result<TableSpec> found = store.table(options_.table);
  if (!found.ok() && bookmark_ && is_same_table(bookmark_->given_name, options_.table))
    found = store.table(current_name(store));
  TableSpec table = std::move(found).value();
  if (options_.needs_feed && !table.change_feed) {
    fail(ErrorCode::invalid_argument,
         "table {} has no feed to follow; set its option CHANGE_FEED=true", table.name);
  }
  return table;
}

void Mirror::check_target(Backend& store, const TableSpec& table) {
  if (options_.reload) return;
  if (bookmark_ && (is_same_table(bookmark_->given_name, options_.table) ||
                    is_same_table(current_name(store), table.name))) {
    return;
  }
  if (!target_.belongs_to_another(owner_for(table.name))) return;
  fail(ErrorCode::already_exists,
       "{} has documents that no sync of table {} wrote; give --reload to delete them",
       target_.url().text(), table.name);
}

void Mirror::load(Backend& store) {
  const std::string name = find_table(store).name;
  store.hold_snapshot();
  const TableSpec table = store.table(name).value();
  const FeedPosition position = store.feed_position();
  // Batches come less often than microseconds, so the time is above all earlier versions.
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const Generation generation{owner_for(name),
                              std::max(now.count(), bookmark_ ? version_at(*bookmark_) + 1 : 0)};
  Bookmark reached{options_.table, name, generation, position.sequence, position};

  target_.prepare(table, generation);
  Sender sender(target_, generation, options_.rejects_path, tally_);
  ProgressBar bar("sending");
  const auto expected_rows = static_cast<double>(store.estimate(name, {}) + 1);
  store.scan(name, {}, [&](const Row& row) {
    sender.add(feed_text::key_of(table, row), &row, generation.first_version);
    bar.show(static_cast<double>(++reached.documents) / expected_rows);
  });
  store.release_snapshot();
  sender.flush();
  sender.fail_on_refusals();
  reached.documents -= sender.rejected();
  target_.remove_others(generation, reached.documents);
  if (!is_complete(reached)) {
    throw TargetGone({ErrorCode::io, fmt::format("{} has not kept all the documents that it took",
                                                 target_.url().text())});
  }
  save(reached);
}

void Mirror::follow(Backend& store) {
  const FeedPosition last = store.feed_position();
  Pace saves;
  Bookmark reached = *bookmark_;
  Sender sender(target_, reached.generation, options_.rejects_path, tally_);
  bool has_sent = false;
  const auto committed = [&] {
    sender.flush();
    if (has_sent) target_.commit();
    Bookmark mark = reached;
    mark.documents -= sender.rejected();
    return mark;
  };

  read_feed(store, bookmark_->position, [&](const ChangeBatch& batch) {
    patience_.check();
    reached.position = batch.position;
    // Ours may have been renamed to make way for another.
    if (!concerns(batch, reached.table) && !concerns(batch, options_.table)) return;
    // An empty target may be a new one, for which the server would guess the fields.
    if (!std::exchange(has_sent, true) && target_.count(reached.generation) == 0)
      throw Outdated{reached.documents > 0 ? "the server has lost its documents" : ""};
    send_batch(batch, reached, sender);
    if (!saves.is_due()) return;
    if (const Bookmark mark = committed(); !sender.has_refusals()) save(mark);
    tell("catching up: " + standing_of(batch.position, last));
  });
  const Bookmark mark = committed();
  sender.fail_on_refusals();
  const bool looks = has_sent || !is_checked_ || idle_looks_.is_due();
  if (looks && !is_complete(mark)) throw Outdated{"the server has lost documents"};
  if (mark.position != bookmark_->position) save(mark);
}

void Mirror::send_batch(const ChangeBatch& batch, Bookmark& reached, Sender& sender) {
  using Kind = TableChange::Kind;
  if (const auto& change = batch.table) {
    // Of a table that had no feed, we know no more than its rows at one time.
    if (feed_text::outdates_documents(*change) || change->kind == Kind::start_feed ||
        change->kind == Kind::create_table) {
      throw Outdated{fmt::format(
          "of the {} at {}", feed_text::table_operations.at(static_cast<std::size_t>(change->kind)),
          batch.position.to_string())};
    }
    if (change->kind == Kind::add_column) target_.prepare(change->table, reached.generation);
  }
  for (const RowChange& change : batch.rows) {
    if (!is_same_table(change.table, reached.table)) continue;
    sender.add(change.key, change.after ? &*change.after : nullptr, version_at(reached));
    if (!change.before) ++reached.documents;
    if (!change.after) --reached.documents;
  }
}

bool Mirror::is_complete(const Bookmark& bookmark) {
  // Solr puts off commits while it replays its log, so a shortfall gets further looks.
  for (const int seconds : {0, 1, 2}) {
    patience_.pause(std::chrono::seconds(seconds));
    if (target_.count(bookmark.generation) >= bookmark.documents) return true;
  }
  return false;
}

void Mirror::save(const Bookmark& bookmark) {
  file_.save(bookmark);
  bookmark_ = bookmark;
}

}  // namespace regiondb::cli
