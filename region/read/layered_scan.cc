#include "region/read/layered_scan.h"

#include <utility>

namespace regiondb::region {

LayeredScan::LayeredScan(const Storage& storage, const Vantage& vantage, bool fill_cache,
                         Lanes lanes, Order order, const std::string& after)
    : stored_(storage, vantage.view.read(fill_cache), std::move(lanes),
              vantage.workspace && order == Order::any ? Order::forward : order, after) {
  Workspace* const workspace = vantage.workspace.get();
  if (workspace == nullptr) return;
  const bool reverse = order == Order::reverse;
  const TableState& table = stored_.lanes().table();
  const Index* const index = stored_.lanes().index();
  index::Span rest;
  if (!after.empty()) rest = reverse ? index::Span{"", after} : index::Span{after + '\0'};
  progress_ = workspace->reads.add_scan(table, index,
                                        {index::clipped(stored_.lanes().spans(), rest), reverse});

  if (!workspace->writes.has(table.layout->id())) return;
  writes_ = &workspace->writes;
  moment_ = workspace->writes.fixed(vantage.moment);
  const std::uint64_t source = index != nullptr ? index->id() : table.layout->id();
  if (writes_->has(source)) own_ = writes_->walk(source, moment_, progress_->spans, reverse);
}

bool LayeredScan::next_of_both() {
  do {
    if (std::exchange(used_stored_, false)) has_stored_ = stored_.next();
    if (std::exchange(used_own_, false)) has_own_ = own_->next();
    if (!has_stored_ && !has_own_) return false;
    const bool is_same = has_stored_ && has_own_ && stored_.key() == own_->key();
    on_own_ = !has_stored_ || is_same ||
              (has_own_ && (own_->key() < stored_.key()) != progress_->reverse);
    used_own_ = on_own_;
    used_stored_ = is_same || !on_own_;
  } while (on_own_ && !own_->content());
  return true;
}

}  // namespace regiondb::region
