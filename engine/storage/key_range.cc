// Apart from storage.cc, so that the fuzzers can link it without RocksDB.

#include "engine/codec/bytes.h"
#include "engine/storage/storage.h"

namespace regiondb::engine {

KeyRange KeyRange::of_prefix(Family family, std::string_view prefix) {
  return {family, std::string(prefix), prefix_end(prefix)};
}

}  // namespace regiondb::engine
