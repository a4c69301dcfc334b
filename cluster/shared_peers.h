#pragma once

// A rewrite cannot listen to other processes' commits. So while it runs, they record their changes
// to its entries in a *journal*, beside their rows and under their epoch. Closing and opening the
// gate ends an epoch, whose changes are then all there.

#include "cluster/shared_catalog.h"
#include "region/jobs/peers.h"

namespace regiondb::cluster {

void put_in_journal(const Region& region, std::uint64_t journal_id, std::uint64_t epoch,
                    const region::EntryChange& change, Storage::Batch& batch);

class SharedPeers final : public region::Peers {
 public:
  explicit SharedPeers(SharedCatalog& catalog) : catalog_(catalog) {}

  std::unique_ptr<Journal> start_journal(const TableState& table,
                                         const std::vector<std::size_t>& regions,
                                         std::vector<std::uint64_t> index_ids) override;
  std::shared_ptr<const void> claim_build(std::uint64_t index_id) override {
    return catalog_.leases().try_take(build_key(index_id));
  }
  void patrol() override;

 private:
  SharedCatalog& catalog_;
  std::uint64_t patrols_ = 0;
};

}  // namespace regiondb::cluster
