#pragma once

// Python only notes a signal, and acts on it once its main thread is back from our call. So a
// handler of ours goes in front of Python's, and wakes a thread that cancels the call.

#include "regiondb/session.h"

namespace regiondb::python {

/// While this lives, SIGINT cancels the session's statements. Only the main thread may make one.
class Interruptible {
 public:
  explicit Interruptible(Session& session);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

}  // namespace regiondb::python
