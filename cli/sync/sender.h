#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/sync/target.h"

namespace regiondb::cli {

struct SentTally {
  std::uint64_t rows = 0;
  std::uint64_t deletions = 0;
  std::uint64_t rejects = 0;
};

/// Gathers a generation's updates into requests, and deals with the rows that the server refuses.
class Sender {
 public:
  /// Adds what the server has taken to `tally`, which must outlive it, as must `target`.
  Sender(Target& target, Generation generation, std::optional<std::string> rejects_path,
         SentTally& tally);

  /// `row` is null for a deletion.
  void add(const Key& key, const Row* row, std::int64_t version);
  void flush();
  /// How many rows have gone to the file of rejects, and so have no document.
  [[nodiscard]] std::int64_t rejected() const { return rejected_; }
  /// With no such file, a refusal stands until a later update of its row is taken.
  [[nodiscard]] bool has_refusals() const { return !standing_.empty(); }
  void fail_on_refusals() const;

 private:
  Update update_for(const Key& key, const Row* row, std::int64_t version);
  Refusals deliver(std::span<const Update> updates);
  void reject(const std::vector<Update>& updates, const Refusals& refusals);

  Target& target_;
  Generation generation_;
  std::optional<std::string> rejects_path_;
  SentTally& tally_;

  /// Only a row's latest, by its id.
  std::map<std::string, Update> waiting_;
  std::size_t waiting_bytes_ = 0;
  /// A message for each id.
  std::map<std::string, std::string> standing_;
  std::int64_t rejected_ = 0;
};

}  // namespace regiondb::cli
