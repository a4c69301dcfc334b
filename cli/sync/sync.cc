#include "cli/backend/served.h"
#include "cli/command.h"
#include "cli/failure.h"
#include "cli/held_signals.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/text.h"
#include "cli/password.h"
#include "cli/sync/mirror.h"

namespace regiondb::cli {
namespace {

Credentials credentials_of(const Arguments& arguments) {
  if (arguments.has("user") != arguments.has("password-file"))
    fail_usage("--user and --password-file go together");
  // libcurl would look for it only at the first handshake.
  if (arguments.has("ca-file")) File::open(arguments["ca-file"]);
  return {arguments.text("user"),
          arguments.has("user") ? password_in(arguments["password-file"]) : "",
          arguments.text("ca-file")};
}

std::optional<std::chrono::seconds> retry_limit(const Arguments& arguments) {
  const std::optional<std::uint64_t> seconds = arguments.number("retry-limit", 0, 1'000'000'000);
  if (!seconds && arguments.has("follow")) return std::nullopt;
  return std::chrono::seconds(seconds.value_or(30));
}

/// Ends only by throwing. It never opens the store, which would keep its server from restarting.
[[noreturn]] void keep_in_step(Mirror& mirror, std::unique_ptr<Backend> store,
                               const std::string& directory, Patience& patience) {
  // Each round ends in a commit, which is dear.
  constexpr std::chrono::milliseconds between_rounds{500};
  Pace reports;
  std::optional<Patience::Retries> retries;
  const auto retry = [&](std::string_view problem) {
    if (!retries) retries.emplace(patience);
    retries->after(problem);
  };
  for (bool is_first = true;;) {
    try {
      if (!store) store = served_backend(directory);
      if (!store) throw Disconnected({ErrorCode::io, directory + " is not being served"});
      mirror.catch_up(*store);
      if (std::exchange(is_first, false) || retries || (mirror.has_news() && reports.is_due()))
        tell(mirror.report(*store));
      retries.reset();
      patience.pause(between_rounds);
    } catch (const Disconnected& failure) {
      store.reset();
      retry(failure.what());
    } catch (const TargetGone& failure) {
      // At first, a missing one is a wrong URL.
      if (is_first && failure.error().code == ErrorCode::not_found) throw;
      retry(failure.what());
    } catch (const Exception& failure) {
      // A store's server that is stopping cancels requests, and refuses connections.
      if (failure.error().code != (store ? ErrorCode::cancelled : ErrorCode::in_use)) throw;
      store.reset();
      retry(failure.what());
    }
  }
}

Exit run_sync(const Arguments& arguments) {
  const bool is_solr = arguments.has("solr");
  const bool follow = arguments.has("follow");
  if (is_solr == arguments.has("opensearch")) fail_usage("give either --solr or --opensearch");
  if (arguments.has("status") && (follow || arguments.has("reload") || arguments.has("rejects")))
    fail_usage("--status sends nothing, so it takes no --follow, --reload or --rejects");
  const Url url = Url::parse(arguments[is_solr ? "solr" : "opensearch"]);
  const Credentials credentials = credentials_of(arguments);

  Patience patience(retry_limit(arguments));
  const HeldSignals signals({SIGINT, SIGTERM});
  const std::jthread watcher = signals.watch([&](int signal) { patience.end_by(signal); });
  Http http(credentials, patience);
  const std::unique_ptr<Target> target =
      (is_solr ? solr_target : opensearch_target)(http, url, arguments["TABLE"]);
  std::unique_ptr<Backend> store = reach_store(arguments);
  BookmarkFile file(arguments.text("state").value_or(arguments["STORE"] + "/sync"), target->url());

  if (arguments.has("status")) {
    const std::optional<Bookmark> bookmark = file.load();
    if (!bookmark) fail(ErrorCode::not_found, "no sync to {} has finished", target->url().text());
    print(fmt::format("table {} is {}\n", printable(bookmark->table),
                      standing_of(bookmark->position, store->feed_position())));
    return Exit::done;
  }
  file.lock();
  if (arguments.has("rejects")) append_durably(arguments["rejects"], "");
  Mirror mirror(*target, file, patience,
                {arguments["TABLE"], arguments.text("rejects"), arguments.has("reload"), follow});
  if (follow && store->is_shared()) {
    try {
      keep_in_step(mirror, std::move(store), arguments["STORE"], patience);
    } catch (const Signalled&) {
      return Exit::done;
    }
  }
  mirror.catch_up(*store);
  print(mirror.report(*store) + '\n');
  if (follow) tell("note: the store is not being served, so no more changes can come");
  return Exit::done;
}

const Registration sync_command({
    .name = "sync",
    .summary = "Keep Solr or OpenSearch in step with a table",
    .positionals = {{"STORE"}, {"TABLE"}},
    .options =
        {{"solr", "URL", "send to this core or collection"},
         {"opensearch", "URL", "send to this index; with no path, to one named after the table"},
         {"follow", "", "keep sending changes as they come, while the store is being served"},
         {"rejects", "FILE", "add rows that the server refuses to this file, and go on"},
         {"reload", "", "send the whole table, and delete all other documents, whoever wrote them"},
         {"status", "", "print only the saved position and the lag"},
         {"user", "NAME", "for basic authentication"},
         {"password-file", "FILE", "its first line is that user's password"},
         {"ca-file", "FILE", "trust only these certificate authorities, in PEM"},
         {"retry-limit", "SECONDS",
          "give up on a server that fails for so long; by default 30, or never with --follow"},
         {"state", "FOLDER", "save positions here, and not in STORE/sync"},
         set_option},
    .example = "regiondb sync shop.db orders --solr http://localhost:8983/solr/orders\n"
               "regiondb sync shop.db orders --opensearch http://localhost:9200 --follow",
    .run = run_sync,
});

}  // namespace
}  // namespace regiondb::cli
