#pragma once

// A commit is one attempt: it locks its guards, reads the old rows, and writes. Guards lie beside
// their rows, so one that touches a single region stays on one machine. Attempts do not queue, so
// one that keeps losing closes its tables' gates, which does.

#include "cluster/shared_catalog.h"
#include "region/write/arbiter.h"

namespace regiondb::cluster {

class SharedArbiter final : public region::Arbiter {
 public:
  explicit SharedArbiter(SharedCatalog& catalog) : catalog_(catalog) {}

  void run(Terms terms, const std::function<void(Round&)>& commit) override;

 private:
  SharedCatalog& catalog_;
};

}  // namespace regiondb::cluster
