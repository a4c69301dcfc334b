#pragma once

#include <rocksdb/cache.h>
// Later releases define the class here.
#if __has_include(<rocksdb/advanced_cache.h>)
#include <rocksdb/advanced_cache.h>
#endif

#include <cstdint>
#include <memory>
#include <utility>

#include "engine/failure.h"
#include "engine/mutex.h"

namespace regiondb::engine {

/// Takes room out of the block cache for as long as it lives.
class CacheLoan {
 public:
  CacheLoan(std::shared_ptr<rocksdb::Cache> cache, std::uint64_t bytes)
      : cache_(std::move(cache)), bytes_(bytes) {
    const Lock lock(mutex_);
    if (cache_->GetCapacity() < bytes) fail(ErrorCode::limit_exceeded, "the cache is too small");
    cache_->SetCapacity(cache_->GetCapacity() - bytes);
  }
  CacheLoan(const CacheLoan&) = delete;
  CacheLoan& operator=(const CacheLoan&) = delete;
  ~CacheLoan() {
    const Lock lock(mutex_);
    cache_->SetCapacity(cache_->GetCapacity() + bytes_);
  }

 private:
  static inline Mutex mutex_;
  std::shared_ptr<rocksdb::Cache> cache_;
  std::uint64_t bytes_;
};

}  // namespace regiondb::engine
