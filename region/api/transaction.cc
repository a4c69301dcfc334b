#include "regiondb/transaction.h"

#include <chrono>
#include <random>
#include <thread>

#include "region/api/handles.h"
#include "region/write/open_transaction.h"

namespace regiondb {

using region::Handles;
using region::OpenTransaction;
using region::WriteKind;

struct Transaction::State {
  State(std::shared_ptr<region::Core> store, const TransactionOptions& options,
        OpenTransaction::TableList shut)
      : core(std::move(store)), write_options{options.sync}, loan(core->lifetime, [this] {
          vantage.view.snapshot.reset();
          writing.reset();
        }) {
    if (options.read_only) {
      vantage.view = core->catalog.view();
      return;
    }
    writing.emplace(core->options, core->storage, core->catalog, core->writer, std::move(shut));
    vantage = writing->vantage();
  }

  template <typename Work>
  auto serve(const Work& work) {
    return core->serve([&] {
      if (!is_open) engine::fail(ErrorCode::invalid_argument, "the transaction has ended");
      return work();
    });
  }

  /// For a read, whose options cannot name a snapshot as well.
  const region::TableHandle& readable(const Table& table, const ReadOptions& options) const {
    if (options.snapshot) {
      engine::fail(ErrorCode::invalid_argument, "a transaction reads only its own snapshot");
    }
    check_belongs(*Handles::handle_of(table), *core);
    return *Handles::handle_of(table);
  }

  const region::Vantage& vantage_for_scans() {
    if (writing) writing->complete_entries();
    return vantage;
  }

  OpenTransaction& writable() {
    if (!writing) engine::fail(ErrorCode::refused, "the transaction is read-only");
    return *writing;
  }

  Result<void> write_one(const Table& table, region::Write write) {
    return serve([&] {
      check_belongs(*Handles::handle_of(table), *core);
      write.table = Handles::handle_of(table)->locks.get();
      writable().write({&write, 1});
    });
  }

  void end() {
    std::ignore = core->serve([&] {
      if (writing) {
        tables_used = writing->tables();
        outgrew_reads = vantage.workspace->reads.is_overfull();
        vantage.workspace->reads.stop_noting_keys();
      }
      vantage = {};
      writing.reset();
    });
    is_open = false;
  }

  std::shared_ptr<region::Core> core;
  WriteOptions write_options;
  region::Vantage vantage;
  /// Empty if it is read-only.
  std::optional<OpenTransaction> writing;
  bool is_open = true;
  /// Both are set when it ends.
  OpenTransaction::TableList tables_used;
  bool outgrew_reads = false;
  region::Lifetime::Loan loan;
};

Transaction::Transaction(std::unique_ptr<State> state) : state_(std::move(state)) {}
Transaction::Transaction(Transaction&& other) noexcept = default;
Transaction& Transaction::operator=(Transaction&& other) noexcept = default;
Transaction::~Transaction() = default;

Result<std::optional<Row>> Transaction::get(const Table& table, const Key& key,
                                            const ReadOptions& options) {
  return state_->serve(
      [&] { return get_row(state_->readable(table, options), &state_->vantage, key, options); });
}

Result<std::vector<std::optional<Row>>> Transaction::get_many(const Table& table,
                                                              std::span<const Key> keys,
                                                              const ReadOptions& options) {
  return state_->serve(
      [&] { return get_rows(state_->readable(table, options), state_->vantage, keys, options); });
}

Result<Cursor> Transaction::scan(const Table& table, const Scan& scan) {
  return state_->serve([&] {
    return Handles::cursor(state_->readable(table, scan.read), state_->vantage_for_scans(), scan);
  });
}

Result<Snapshot> Transaction::snapshot() {
  return state_->serve([&] {
    return Handles::snapshot(state_->core, [&] {
      region::Vantage fixed = state_->vantage_for_scans();
      if (fixed.workspace) fixed.moment = fixed.workspace->writes.fixed({});
      return fixed;
    });
  });
}

Result<void> Transaction::insert(const Table& table, const Fields& row) {
  return state_->write_one(table, {.kind = WriteKind::insert, .fields = row});
}

Result<void> Transaction::upsert(const Table& table, const Fields& row) {
  return state_->write_one(table, {.kind = WriteKind::upsert, .fields = row});
}

Result<void> Transaction::replace(const Table& table, const Fields& row) {
  return state_->write_one(table, {.kind = WriteKind::replace, .fields = row});
}

Result<void> Transaction::erase(const Table& table, const Key& key) {
  return state_->write_one(table, {.kind = WriteKind::erase, .key = key});
}

Result<void> Transaction::modify(const Table& table, const Key& key, const Modifier& modifier) {
  return state_->write_one(table, {.kind = WriteKind::modify, .key = key, .modifier = &modifier});
}

Result<void> Transaction::write(const Batch& batch) {
  return state_->serve([&] { state_->writable().write(Handles::writes_of(batch, *state_->core)); });
}

Result<void> Transaction::commit(const Batch& last) {
  Result<void> outcome = state_->serve([&] {
    if (!state_->writing && last.size() == 0) return;
    state_->writable().commit(Handles::writes_of(last, *state_->core), state_->write_options);
  });
  state_->end();
  return outcome;
}

void Transaction::rollback() { state_->end(); }
bool Transaction::is_open() const { return state_->is_open; }

Result<Transaction> Store::begin(const TransactionOptions& options) const {
  return core_->serve([&] {
    return Transaction(
        std::make_unique<Transaction::State>(core_, options, OpenTransaction::TableList()));
  });
}

namespace {

constexpr int tries_beside_writers = 3;

/// For a random time that grows with each try, so that rivals part.
void back_off(int tries) {
  thread_local std::minstd_rand random(std::random_device{}());
  const int longest_microseconds = 1 << std::min(tries, 12);
  std::this_thread::sleep_for(std::chrono::microseconds(random() % longest_microseconds));
}

}  // namespace

Result<void> Store::run_until_committed(const std::function<void(Transaction&)>& work,
                                        const TransactOptions& options) const {
  // The whole is one call, so that only this thread can open the gates that it has closed.
  return core_->serve([&] {
    OpenTransaction::TableList shut;
    for (int tries = 1;; ++tries) {
      Transaction transaction(std::make_unique<Transaction::State>(
          core_, TransactionOptions{.sync = options.sync}, shut));
      const Result<void> outcome = engine::guarded([&] {
        region::call_user("the transaction", [&] { work(transaction); });
        if (transaction.is_open()) transaction.commit().value();
      });
      transaction.rollback();
      if (outcome.ok()) return;
      Transaction::State& ended = *transaction.state_;
      const bool needs_room = options.may_block_writers && ended.outgrew_reads;
      const bool may_succeed = outcome.error().code == ErrorCode::conflict || needs_room;
      if (!may_succeed || tries >= options.max_tries) outcome.value();
      if (options.may_block_writers &&
          (needs_room || !shut.empty() || tries >= tries_beside_writers)) {
        shut = std::move(ended.tables_used);
      } else if (tries >= tries_beside_writers) {
        back_off(tries);
      }
    }
  });
}

}  // namespace regiondb
