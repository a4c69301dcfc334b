#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// A back end's side of a `SortedRun`.
class RunBody {
 public:
  using Visit = std::function<void(std::string_view key, std::string_view value)>;

  virtual ~RunBody() = default;
  virtual void add(std::string_view key, std::string_view value) = 0;
  virtual void replay(const Visit& visit) = 0;

  // For runs that become files.
  [[nodiscard]] virtual bool has_files() const { return false; }
  virtual void cut() {}
  virtual std::uint64_t ingest_files(const std::function<void()>& /*check*/) { return 0; }
};

/// Ascending keys of one family, for an ingestion or a `Handover`. A long run may be written to
/// temporary files on a second thread, so a failure may show in a later call; the run is then of no
/// use. One thread at a time may use it.
class SortedRun {
 public:
  SortedRun(Storage& storage, Family family) : body_(storage.new_run(family)), family_(family) {}

  void add(std::string_view key, std::string_view value) { body_->add(key, value); }
  /// Ends the current file. A file whose keys span others that are being written makes ingestion
  /// flush, and stall the writers.
  void cut() { body_->cut(); }
  /// Reads back what was added, once, for a run that is not to be ingested.
  void replay(const RunBody::Visit& visit) { body_->replay(visit); }
  /// Ingests one file at a time, each once there is room, and returns their bytes. `check` may
  /// throw to give that up.
  std::uint64_t ingest_files(const std::function<void()>& check) {
    return body_->ingest_files(check);
  }

  [[nodiscard]] Family family() const { return family_; }
  /// False for one that is not worth a file.
  [[nodiscard]] bool has_files() const { return body_->has_files(); }
  /// For the back end that made it.
  RunBody& body() { return *body_; }

 private:
  std::unique_ptr<RunBody> body_;
  Family family_;
};

}  // namespace regiondb::engine
