#pragma once

// A lease is two records: one names its holder, and the other a time until which the others leave
// it alone. No answer rests on that time: a holder proves the lease in each transaction that needs
// it, by rewriting the first record, so one that was paused and replaced can write nothing.
// Renewals rewrite only the second, and so disturb no such transaction, however long.

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "cluster/shared_storage.h"
#include "engine/mutex.h"

namespace regiondb::cluster {

class Leases;

/// One thread at a time may use it.
class Lease {
 public:
  Lease(Leases& leases, std::string key, std::uint64_t holder);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  /// Gives it up. If that fails, it lapses.
  ~Lease();

  /// Fails with `conflict` if it is lost.
  void confirm(Storage::Read read = {});
  /// Makes the attempt's commit of `batch` rest on the lease, or fails so.
  void prove(const Attempt& attempt, Storage::Batch& batch);
  /// The same, and the commit also gives it up.
  void give_up(const Attempt& attempt, Storage::Batch& batch);
  /// Once that commit has succeeded.
  void note_given_up() { is_lost_ = true; }
  /// In a transaction of its own.
  void write(Storage::Batch& batch);
  [[nodiscard]] bool is_lost() const { return is_lost_; }

 private:
  Leases& leases_;
  std::string key_;
  std::uint64_t holder_;
  std::uint64_t proofs_ = 0;
  bool is_lost_ = false;
};

/// A process's leases, which a thread keeps renewing. Any thread may use it.
class Leases {
 public:
  static constexpr std::chrono::seconds length{5};

  /// Waiting fails with `cancelled` once `closing` is requested.
  Leases(SharedStorage& storage, std::stop_token closing);

  /// Null if somebody has it.
  std::unique_ptr<Lease> try_take(const std::string& key);
  std::unique_ptr<Lease> take(const std::string& key, const std::stop_token& stop);
  void wait_until_free(const std::string& key, const std::stop_token& stop = {}) const;

 private:
  friend Lease;

  [[nodiscard]] bool is_free(const std::string& key, Storage::Read read) const;
  [[nodiscard]] bool is_held_by(const std::string& key, std::uint64_t holder,
                                Storage::Read read) const;
  void prolong(const std::string& key, Storage::Batch& batch) const;
  void keep_renewing(const std::stop_token& stop);

  SharedStorage& storage_;
  std::stop_token closing_;
  engine::Mutex mutex_;
  std::map<std::uint64_t, std::string> keys_by_holder_ GUARDED_BY(mutex_);
  std::condition_variable_any never_;
  std::jthread renewer_;
};

}  // namespace regiondb::cluster
