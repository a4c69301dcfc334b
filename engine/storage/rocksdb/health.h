#pragma once

#include <rocksdb/listener.h>

#include <atomic>
#include <string>

#include "engine/mutex.h"

namespace regiondb::engine {

/// The first failure to write, ours or one in RocksDB's background. After it nobody knows what the
/// files hold, and only reopening brings the state in memory back in step with them.
class Health final : public rocksdb::EventListener {
 public:
  [[nodiscard]] bool has_failed() const { return failed_; }
  void note(const rocksdb::Status& status);
  /// Throws, with the cause, once there has been a failure.
  void refuse_if_failed() const;
  [[nodiscard]] std::string cause() const;

  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason reason, rocksdb::Status error,
                            bool* auto_recovery) override;

 private:
  std::atomic<bool> failed_;
  mutable Mutex mutex_;
  std::string cause_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::engine
