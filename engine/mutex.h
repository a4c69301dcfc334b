#pragma once

#include <mutex>

// Clang checks these in the lint build; the standard mutex carries no annotations.
#ifdef __clang__
#define REGIONDB_LOCKING(annotation) __attribute__((annotation))
#else
#define REGIONDB_LOCKING(annotation)
#endif
#define GUARDED_BY(mutex) REGIONDB_LOCKING(guarded_by(mutex))
#define REQUIRES(mutex) REGIONDB_LOCKING(requires_capability(mutex))

namespace regiondb::engine {

/// Wait on it with std::condition_variable_any.
class REGIONDB_LOCKING(capability("mutex")) Mutex {
 public:
  void lock() REGIONDB_LOCKING(acquire_capability()) { mutex_.lock(); }
  void unlock() REGIONDB_LOCKING(release_capability()) { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

class REGIONDB_LOCKING(scoped_lockable) Lock {
 public:
  explicit Lock(Mutex& mutex) REGIONDB_LOCKING(acquire_capability(mutex)) : mutex_(mutex) {
    mutex_.lock();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() REGIONDB_LOCKING(release_capability()) { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

}  // namespace regiondb::engine
