#pragma once

#include <span>

#include "region/base/meters.h"
#include "region/base/steps.h"
#include "region/catalog/catalog.h"
#include "region/feed/feed.h"
#include "region/write/write.h"

namespace regiondb::region {

class WriteSet;

/// The one way by which changes to rows are committed. Any thread may use it.
class Writer {
 public:
  /// All must outlive it.
  Writer(const StoreOptions& options, Storage& storage, const Catalog& catalog, Feed& feed,
         Meters& meters, const Steps& steps, const Upkeep& upkeep)
      : options_(options),
        storage_(storage),
        catalog_(catalog),
        feed_(feed),
        meters_(meters),
        steps_(steps),
        upkeep_(upkeep) {}

  /// Applies the steps, all or none.
  void write(std::span<const Write> writes, const WriteOptions& options,
             const Mandate& mandate = {});

 private:
  void commit(WriteSet& set, bool sync, const Mandate& mandate);

  const StoreOptions& options_;
  Storage& storage_;
  const Catalog& catalog_;
  Feed& feed_;
  Meters& meters_;
  const Steps& steps_;
  const Upkeep& upkeep_;
  Stripes row_locks_;
  Stripes value_locks_;
};

}  // namespace regiondb::region
