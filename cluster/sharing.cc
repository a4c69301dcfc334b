#include "cluster/sharing.h"

#include "engine/codec/bytes.h"

namespace regiondb::cluster {

std::string Sharing::encode() const {
  std::string record;
  for (const std::uint64_t number : {revision, epoch, journal.id})
    engine::put_number(record, number);
  for (const auto* const ids : {&journal.region_ids, &journal.index_ids}) {
    engine::put_number(record, ids->size());
    for (const std::uint64_t id : *ids) engine::put_number(record, id);
  }
  return record;
}

Sharing Sharing::decode(std::string_view record) {
  Sharing sharing{
      engine::take_number(record), engine::take_number(record), {engine::take_number(record)}};
  for (auto* const ids : {&sharing.journal.region_ids, &sharing.journal.index_ids}) {
    for (std::uint64_t left = engine::take_number(record); left > 0; --left)
      ids->push_back(engine::take_number(record));
  }
  return sharing;
}

}  // namespace regiondb::cluster
