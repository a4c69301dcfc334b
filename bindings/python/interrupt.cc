#include "bindings/python/interrupt.h"

#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

namespace regiondb::python {
namespace {

std::atomic<void (*)(int)> pythons_handler = nullptr;
/// Since the present call began.
std::atomic<bool> was_interrupted = false;
sem_t interrupts;
std::mutex watched_mutex;
Session* watched = nullptr;

void on_interrupt(int signal) {
  const int saved = errno;
  pythons_handler.load()(signal);
  was_interrupted = true;
  ::sem_post(&interrupts);
  errno = saved;
}

bool cancel_watched() {
  const std::lock_guard lock(watched_mutex);
  if (watched == nullptr || !was_interrupted) return false;
  watched->cancel();
  return true;
}

[[noreturn]] void cancel_at_each_interrupt() {
  while (true) {
    ::sem_wait(&interrupts);
    // A statement that has yet to start takes no notice of the first.
    while (cancel_watched()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// Each `signal.signal` puts Python's handler back, and notebooks call that for every cell.
void put_handler_in_front() {
  struct sigaction action{};
  ::sigaction(SIGINT, nullptr, &action);
  const auto present = action.sa_handler;
  if (present == SIG_DFL || present == SIG_IGN || (action.sa_flags & SA_SIGINFO) != 0) return;
  if (pythons_handler == nullptr) {
    ::sem_init(&interrupts, 0, 0);
    std::thread(cancel_at_each_interrupt).detach();
    pythons_handler = present;
  }
  // Another library's may call ours in its turn.
  if (present != pythons_handler) return;
  action.sa_handler = on_interrupt;
  ::sigaction(SIGINT, &action, nullptr);
}

}  // namespace

Interruptible::Interruptible(Session& session) {
  put_handler_in_front();
  const std::lock_guard lock(watched_mutex);
  was_interrupted = false;
  watched = &session;
}

Interruptible::~Interruptible() {
  const std::lock_guard lock(watched_mutex);
  watched = nullptr;
}

}  // namespace regiondb::python
