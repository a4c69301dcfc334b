#pragma once

// What a back end adds to the seam so that many processes can write it: transactions under snapshot
// isolation, which are durable once they have committed, and a clock.

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/storage/storage.h"
#include "regiondb/value.h"

namespace regiondb::cluster {

using engine::Family;
using engine::KeyRange;
using engine::Storage;

/// One of the back end's transactions. It begins with its first request, and fails if another that
/// it does not see has written or locked a key that it writes or locks. One thread may use it.
class Attempt {
 public:
  virtual ~Attempt() = default;

  /// Reads from it are the transaction's. It does not keep the attempt alive.
  [[nodiscard]] virtual Storage::Snapshot snapshot() const = 0;
  /// Locks these different keys of `local_index`. False if one is missing, or has a value above
  /// `at_most`. Values that are compared have one length.
  virtual bool lock(std::span<const std::string> keys, std::string_view at_most) = 0;
  /// Each put must change its value, if others are to fail by it. This fails with
  /// `unknown_outcome` unless it is sure that the batch is, or is not, applied.
  virtual void commit(Storage::Batch& batch) = 0;

  /// Whether it has failed, has applied nothing, and may succeed if it is made again.
  [[nodiscard]] bool may_be_repeated() const { return may_be_repeated_; }
  /// Fails so.
  [[noreturn]] void give_way();

 protected:
  mutable bool may_be_repeated_ = false;
};

/// Paces the tries of one piece of work.
class Retries {
 public:
  explicit Retries(std::chrono::milliseconds patience) : patience_(patience) {}

  /// Sleeps, or throws the error once faults other than conflicts have outlasted the patience.
  void after(const Error& error);
  /// For a random time that grows with each call, so that rivals part.
  void pause();

 private:
  std::chrono::milliseconds patience_;
  std::optional<std::chrono::steady_clock::time_point> first_fault_;
  int pauses_ = 0;
};

class SharedStorage : public Storage {
 public:
  /// For messages. It holds no secret.
  [[nodiscard]] virtual const std::string& name() const = 0;
  /// For a store that is being made. Doing it twice does no harm.
  virtual void prepare() = 0;
  /// By a clock that all processes share.
  [[nodiscard]] virtual Timestamp now() const = 0;
  [[nodiscard]] virtual Retries retries() const = 0;

  /// One that is of the moment of its first read, which spares a request.
  [[nodiscard]] virtual Snapshot snapshot_from_first_read() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Attempt> begin() = 0;
  /// Gives those of these keys of `local_index` that exist at least that value, one by one, each as
  /// soon as no attempt has it locked.
  virtual void raise(std::span<const std::string> keys, std::string_view value) = 0;
  /// Keeps the ranges of each group on one machine, and spreads the groups evenly.
  virtual void spread(std::span<const std::vector<KeyRange>> groups) = 0;

  /// Calls `work` with new attempts, until it ends other than by one that may be repeated.
  void transact(const std::function<void(Attempt&)>& work);

  [[nodiscard]] bool is_shared() const final { return true; }
  [[nodiscard]] Snapshot snapshot() const final;
  bool get(Family family, std::string_view key, Read read, std::string& value) const final;
  void write(Batch& batch, bool sync) final;
  void update(std::string_view key, const std::function<void(std::string&)>& change) final;
  [[nodiscard]] std::unique_ptr<engine::RunBody> new_run(Family family) final;
  std::unique_ptr<engine::ScratchFile> new_scratch_file() final;
  void report(Statistics& statistics) const final { statistics.spilled_bytes = spilled_bytes_; }

 private:
  std::atomic<std::uint64_t> spilled_bytes_;
};

}  // namespace regiondb::cluster
