#include "cluster/mongodb/erasures.h"

namespace regiondb::cluster {
namespace {

constexpr std::size_t page_size = 2000;

void delete_where(const Link& link, const char* collection, const Document& filter) {
  link.run({"delete", collection, "deletes", list_of(Document("q", filter, "limit", 0)),
            "writeConcern", on_a_majority()});
}

}  // namespace

std::vector<IdRange> Erasures::at(const engine::Moment& snapshot) const {
  std::vector<IdRange> ranges;
  for (IdRange rest{"x", "y"};;) {
    const Page page = static_cast<const MongoMoment&>(snapshot).find(catalog_collection,
                                                                     rest.filter(), page_size);
    for (const auto& [id, value] : page.items) {
      const std::size_t space = id.find(' ');
      ranges.push_back({id.substr(1, space - 1), id.substr(space + 1)});
    }
    if (page.is_last) return ranges;
    rest.begin = page.items.back().id + " ";
  }
}

void Erasures::carry_out() {
  if (Clock::now() < next_look_.load()) return;
  next_look_ = Clock::now() + std::chrono::seconds(10);
  for (const IdRange& range : at(MongoSnapshot(link_))) {
    if (!delete_all(range)) return;
    delete_where(link_, catalog_collection, {"_id", id_of(range)});
  }
}

bool Erasures::delete_all(const IdRange& range) {
  const char* const collection = collection_of(range.begin);
  // It looks again from the start, as a delete may miss documents of a chunk that is moving.
  for (IdRange rest = range; Clock::now() < deadline_.load();) {
    const Page page = MongoSnapshot(link_).find(collection, rest.filter(), page_size);
    if (page.items.empty() && rest == range) return true;
    const std::string end = page.is_last ? range.end : page.items.back().id + "0";
    delete_where(link_, collection, IdRange{rest.begin, end}.filter());
    rest.begin = page.is_last ? range.begin : end;
  }
  return false;
}

}  // namespace regiondb::cluster
