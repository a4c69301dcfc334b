#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <mutex>
#include <optional>

#include "bindings/python/errors.h"
#include "bindings/python/interrupt.h"
#include "bindings/python/link.h"
#include "bindings/python/stores.h"

namespace regiondb::python {

namespace py = pybind11;

/// Releases the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* thread_;
};

/// Lets Python's threads take turns at a Link. Call it with the GIL. Its mutex is held only without
/// the GIL, and no Python code runs under it, so the two cannot deadlock.
class Connection {
 public:
  Connection(const std::filesystem::path& directory, const Settings& settings);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Calls `work` with the Link, and without the GIL. Ctrl-C cancels it.
  template <typename Work>
  auto run(const Work& work) {
    check_open();
    try {
      const WithoutGil released;
      const std::lock_guard lock(state_->mutex);
      if (!state_->link) fail_as_closed();
      std::optional<Interruptible> interruptible;
      if (PyThread_get_thread_ident() == main_thread_) interruptible.emplace(state_->link->session);
      return work(*state_->link);
    } catch (const Exception&) {
      // KeyboardInterrupt takes the place of the error that it caused.
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      throw;
    }
  }
  /// Frees a query whose rows will not be read. It is harmless in any state.
  void abandon(std::uint64_t query) noexcept;

  void check_open() const;
  /// Cancels what another thread is running.
  void interrupt();
  void close();

 private:
  struct State {
    State(const std::filesystem::path& directory, const Settings& settings)
        : share(directory, settings), link(share.store()) {}

    std::mutex mutex;
    StoreShare share;
    std::optional<Link> link;
  };

  [[noreturn]] static void fail_as_closed() { throw Unusable("the connection is closed"); }

  const unsigned long main_thread_;
  std::unique_ptr<State> state_;
  /// The GIL guards it. While it is false, the Link is there.
  bool is_closed_ = false;
};

}  // namespace regiondb::python
