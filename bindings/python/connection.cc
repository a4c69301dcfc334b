#include "bindings/python/connection.h"

#include <unistd.h>

#include <tuple>

namespace regiondb::python {

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // Python is exiting, and ends this daemon thread by unwinding it, which would abort.
    while (true) ::pause();
  }
}

Connection::Connection(const std::filesystem::path& directory, const Settings& settings)
    : main_thread_(py::module_::import("threading")
                       .attr("main_thread")()
                       .attr("ident")
                       .cast<unsigned long>()) {
  const WithoutGil released;
  state_ = std::make_unique<State>(directory, settings);
}

Connection::~Connection() {
  if (is_forked()) {
    [[maybe_unused]] const State* const parents = state_.release();
    return;
  }
  const WithoutGil released;
  state_.reset();
}

void Connection::abandon(std::uint64_t query) noexcept {
  if (query == 0 || is_forked()) return;
  const WithoutGil released;
  const std::lock_guard lock(state_->mutex);
  if (state_->link) state_->link->abandon(query);
}

void Connection::check_open() const {
  refuse_if_forked();
  if (is_closed_) fail_as_closed();
}

void Connection::interrupt() {
  check_open();
  state_->link->session.cancel();
}

void Connection::close() {
  is_closed_ = true;
  if (is_forked()) return;
  const WithoutGil released;
  const std::lock_guard lock(state_->mutex);
  state_->link.reset();
  state_->share.release().value();
}

}  // namespace regiondb::python
