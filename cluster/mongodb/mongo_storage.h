#pragma once

#include <atomic>
#include <string>

#include "cluster/mongodb/erasures.h"
#include "cluster/mongodb/link.h"
#include "engine/failure.h"

namespace regiondb::cluster {

/// Three collections in one database of a sharded MongoDB cluster.
class MongoStorage final : public SharedStorage {
 public:
  MongoStorage(const std::string& address, bool is_read_only)
      : link_(address), is_read_only_(is_read_only) {}

  void close() override {
    std::ignore = engine::guarded([&] { tidy(); });
  }
  [[nodiscard]] const std::string& name() const override { return link_.name(); }
  void prepare() override;
  [[nodiscard]] Timestamp now() const override;
  [[nodiscard]] Retries retries() const override { return link_.retries(); }

  [[nodiscard]] Snapshot snapshot_from_first_read() const override {
    return std::make_shared<MongoSnapshot>(link_);
  }
  void get_many(Family family, std::span<const std::string_view> keys, Read read,
                const Found& found) const override;
  void prefetch(std::span<const KeyRange> ranges, Read read) const override;
  [[nodiscard]] std::unique_ptr<engine::IteratorBody> new_iterator(Read read, KeyRange range,
                                                                   bool reverse) const override;
  [[nodiscard]] std::unique_ptr<engine::IteratorBody> new_iterator_across_erasures(
      Read read, KeyRange range, const std::function<void()>& check) const override;

  [[nodiscard]] std::unique_ptr<engine::BatchBody> new_batch() const override;
  [[nodiscard]] std::unique_ptr<Attempt> begin() override;
  void raise(std::span<const std::string> keys, std::string_view value) override;
  void spread(std::span<const std::vector<KeyRange>> groups) override;

  void purge(std::span<const KeyRange> /*ranges*/) override { compact({}); }
  void compact(const KeyRange& /*range*/) override {
    erasures_.note_new();
    tidy();
  }
  void tidy() override {
    if (!is_read_only_) erasures_.carry_out();
  }
  void stop_reclaiming() override { erasures_.stop_soon(); }

  /// The first reads the whole range, on its shards. The second stops counting at some thousands.
  [[nodiscard]] std::uint64_t estimate_bytes(const KeyRange& range) const override;
  [[nodiscard]] std::uint64_t estimate_keys(const KeyRange& range) const override;

 private:
  Link link_;
  bool is_read_only_;
  Erasures erasures_{link_};
  /// How far a router's clock is ahead of ours, and when to ask it again.
  mutable std::atomic<Timestamp::duration> clock_offset_;
  mutable std::atomic<std::chrono::steady_clock::time_point> next_clock_check_;
};

}  // namespace regiondb::cluster
