#pragma once

#include <boost/intrusive/list.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <stop_token>

#include "engine/mutex.h"
#include "region/base/per_thread.h"

namespace regiondb::region {

/// Lets a store close while handles to it are left. Any thread may use it.
class Lifetime {
  struct Loans;

 public:
  /// A call that uses the storage. The end waits for it.
  class Call {
   public:
    /// Fails with `refused` once the end has begun.
    explicit Call(Lifetime& lifetime);

   private:
    friend Lifetime;
    struct Presence {
      explicit Presence(Lifetime& lifetime);
      Presence(const Presence&) = delete;
      Presence& operator=(const Presence&) = delete;
      ~Presence();
      std::atomic<std::uint32_t>& count;
    };
    Presence presence_;
  };

  /// Something of the storage that a handle keeps between calls. Make it during a Call.
  class Loan : public boost::intrusive::list_base_hook<> {
   public:
    /// `give_back` is called once: by the destructor, or before that by the end.
    Loan(Lifetime& lifetime, std::function<void()> give_back);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

   private:
    friend Lifetime;
    Lifetime& lifetime_;
    Loans& loans_;
    std::function<void()> give_back_;
  };

  /// Requested when the end begins.
  [[nodiscard]] std::stop_token ending() const { return ending_.get_token(); }
  [[nodiscard]] bool is_ending() const { return is_ending_; }
  void begin_end();
  /// Waits for the calls under way, and takes back all loans.
  void finish_end();

 private:
  struct Loans {
    engine::Mutex mutex;
    boost::intrusive::list<Loan> list GUARDED_BY(mutex);
  };

  void wait_for_calls() const;

  PerThread<std::atomic<std::uint32_t>> calls_;
  std::atomic<bool> is_ending_;
  std::stop_source ending_;
  PerThread<Loans> loans_;
};

}  // namespace regiondb::region
