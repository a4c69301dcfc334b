#include "engine/storage/rocksdb/health.h"

#include "engine/failure.h"

namespace regiondb::engine {

void Health::note(const rocksdb::Status& status) {
  if (status.ok()) return;
  const Lock lock(mutex_);
  if (!failed_.exchange(true)) cause_ = status.ToString();
}

void Health::refuse_if_failed() const {
  if (!failed_) return;
  fail(ErrorCode::io, "the store refuses writes until it is reopened, because of: {}", cause());
}

std::string Health::cause() const {
  const Lock lock(mutex_);
  return cause_;
}

void Health::OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status* error) {
  note(*error);
}

void Health::OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/,
                                  rocksdb::Status /*error*/, bool* auto_recovery) {
  *auto_recovery = false;
}

}  // namespace regiondb::engine
