#pragma once

#include <memory>

#include "engine/sort/scratch.h"
#include "region/api/lifetime.h"

namespace regiondb::region {

/// Temporary files for a Session, whose replies may outlast the store's closing.
class LentScratch final : public engine::Scratch {
 public:
  LentScratch(Lifetime& lifetime, engine::Scratch& storage)
      : lifetime_(lifetime), storage_(storage) {}
  std::unique_ptr<engine::ScratchFile> new_scratch_file() override;

 private:
  Lifetime& lifetime_;
  engine::Scratch& storage_;
};

}  // namespace regiondb::region
