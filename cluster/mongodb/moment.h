#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/mongodb/layout.h"
#include "cluster/mongodb/link.h"
#include "engine/mutex.h"

namespace regiondb::cluster {

/// Documents, in the order asked for.
struct Page {
  struct Item {
    std::string id;
    std::string value;
  };
  std::vector<Item> items{};
  /// Nothing else matches.
  bool is_last = false;
};

/// Reads of one state of the cluster. As that never changes, it remembers some of them.
class MongoMoment : public engine::Moment {
 public:
  /// At most `most`, and fewer if they are large.
  [[nodiscard]] Page find(const char* collection, const Document& filter, std::size_t most,
                          bool reverse = false) const;
  /// The ids are of one collection.
  void get_many(const std::vector<std::string>& ids, const Storage::Found& found) const;
  /// Reads the ranges in one request, and keeps those that are short.
  void prefetch(std::vector<IdRange> ranges) const;
  [[nodiscard]] std::optional<Page> take_prefetched(const IdRange& range) const;

 protected:
  [[nodiscard]] virtual Document read(Document command) const = 0;
  virtual void tell(const Document& command) const = 0;

 private:
  void remember(const std::string& id, const std::string* value) const;

  mutable engine::Mutex mutex_;
  /// Empty for a key that is missing.
  mutable std::map<std::string, std::optional<std::string>> values_ GUARDED_BY(mutex_);
  mutable std::size_t value_bytes_ GUARDED_BY(mutex_) = 0;
  mutable std::map<IdRange, Page> prefetched_ GUARDED_BY(mutex_);
};

/// Outside a transaction, so that it shows only what a majority has, and outlasts the move of a
/// chunk. Its first read fixes its time; from then on any thread may use it.
class MongoSnapshot final : public MongoMoment {
 public:
  explicit MongoSnapshot(const Link& link) : link_(link) {}

 private:
  [[nodiscard]] Document read(Document command) const override;
  void tell(const Document& command) const override { link_.run(command); }

  const Link& link_;
  mutable Document concern_{"level", "snapshot"};
};

/// Calls `work` with the moment of `read`, or else with a new one.
auto at_moment(const Link& link, Storage::Read read, const auto& work) {
  if (read.snapshot != nullptr) return work(static_cast<const MongoMoment&>(*read.snapshot));
  return work(MongoSnapshot(link));
}

}  // namespace regiondb::cluster
