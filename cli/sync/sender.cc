#include "cli/sync/sender.h"

#include "cli/failure.h"
#include "cli/output/console.h"
#include "cli/output/text.h"
#include "cli/sync/ledger.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli {
namespace {

constexpr std::size_t updates_in_a_request = 1000;
constexpr std::size_t bytes_in_a_request = std::size_t{4} << 20;
constexpr std::size_t most_standing_refusals = 1000;
constexpr std::uint64_t rejects_shown = 20;

std::string refusal_of(const Update& update, const std::string& reason) {
  const std::string key = feed_text::key_json(update.key);
  const std::string_view shown = first_characters(key, 200);
  return fmt::format("the server refused {} with the key {}{} ({})",
                     update.row.empty() ? "to delete the row" : "the row", shown,
                     shown.size() < key.size() ? "..." : "", reason);
}

}  // namespace

Sender::Sender(Target& target, Generation generation, std::optional<std::string> rejects_path,
               SentTally& tally)
    : target_(target),
      generation_(std::move(generation)),
      rejects_path_(std::move(rejects_path)),
      tally_(tally) {}

Update Sender::update_for(const Key& key, const Row* row, std::int64_t version) {
  Update update = target_.encode(key, row, generation_, version);
  update.key = key;
  update.version = version;
  if (row != nullptr) update.row = feed_text::row_json(*row);
  return update;
}

void Sender::add(const Key& key, const Row* row, std::int64_t version) {
  Update update = update_for(key, row, version);
  if (waiting_.size() == updates_in_a_request ||
      waiting_bytes_ + update.text.size() > bytes_in_a_request) {
    flush();
  }
  waiting_bytes_ += update.text.size();
  Update& place = waiting_[update.id];
  place = std::move(update);
}

void Sender::flush() {
  std::vector<Update> updates;
  updates.reserve(waiting_.size());
  for (auto& [id, update] : std::exchange(waiting_, {})) updates.push_back(std::move(update));
  waiting_bytes_ = 0;

  const Refusals refusals = deliver(updates);
  for (const Update& update : updates) {
    if (const auto refusal = refusals.find(update.id); refusal == refusals.end()) {
      ++(update.row.empty() ? tally_.deletions : tally_.rows);
      standing_.erase(update.id);
    } else if (!rejects_path_) {
      standing_[update.id] = refusal_of(update, refusal->second);
    }
  }
  if (rejects_path_ && !refusals.empty()) reject(updates, refusals);
  if (standing_.size() >= most_standing_refusals) fail_on_refusals();
}

Refusals Sender::deliver(std::span<const Update> updates) {
  if (updates.empty()) return {};
  const Receipt receipt = target_.send(updates, generation_);
  if (!receipt.whole_refusal.empty() && updates.size() > 1) {
    Refusals refusals = deliver(updates.first(updates.size() / 2));
    refusals.merge(deliver(updates.subspan(updates.size() / 2)));
    return refusals;
  }
  Refusals refusals = receipt.refusals;
  if (!receipt.whole_refusal.empty()) refusals[updates.front().id] = receipt.whole_refusal;
  // No row is to blame for that, so it is no reject.
  for (const Update& update : updates) {
    if (update.row.empty() && refusals.contains(update.id))
      fail(ErrorCode::io, "{}", refusal_of(update, refusals.at(update.id)));
  }
  return refusals;
}

void Sender::reject(const std::vector<Update>& updates, const Refusals& refusals) {
  std::string lines;
  std::vector<Update> deletions;
  for (const Update& update : updates) {
    if (!refusals.contains(update.id)) continue;
    const std::string& reason = refusals.at(update.id);
    lines +=
        fmt::format(R"({{"key":{},"error":{},"row":{}}})"
                    "\n",
                    feed_text::key_json(update.key), feed_text::string_json(reason), update.row);
    if (tally_.rejects++ < rejects_shown) tell("rejected: " + refusal_of(update, reason));
    ++rejected_;
    // Or searches would go on finding what the row once was.
    deletions.push_back(update_for(update.key, nullptr, update.version));
  }
  deliver(deletions);
  append_durably(*rejects_path_, lines);
}

void Sender::fail_on_refusals() const {
  if (standing_.empty()) return;
  fail(ErrorCode::constraint,
       "{}{}; change or delete it, or give --rejects FILE to go on without it",
       standing_.begin()->second,
       standing_.size() > 1 ? ", and " + counted(standing_.size() - 1, "other") : "");
}

}  // namespace regiondb::cli
