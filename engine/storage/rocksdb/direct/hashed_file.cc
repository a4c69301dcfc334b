#include "engine/storage/rocksdb/direct/hashed_file.h"

#include <bit>

#include "engine/codec/bytes.h"

namespace regiondb::engine {
namespace {

/// The row cache may refuse a larger one, and then the block cache must serve it.
constexpr std::size_t most_direct_row_bytes = 4 << 10;

std::uint64_t slots_for(std::uint64_t entries) { return entries + entries / 4 + 1; }

}  // namespace

HashedFile::HashedFile(const Means& means, const std::string& path, std::uint64_t bytes,
                       const rocksdb::TableProperties& properties)
    : loan_(means.cache, memory_for(properties)),
      file_(*means.files, path, bytes, properties),
      block_mask_(static_cast<Slot>(std::bit_ceil(file_.blocks() + 2) - 1)),
      slots_(slots_for(properties.num_entries)) {
  std::uint64_t entries_left = properties.num_entries;
  std::string last_key;
  for (Slot number = 0; number < file_.blocks(); ++number) {
    if (means.stopped) fail(ErrorCode::cancelled, "the store is closing");
    for (TableFile::Block block(file_, number); block.next();) {
      if (entries_left-- == 0) fail_damaged("a table file has more keys than it counts");
      if (block.key() == last_key) continue;
      last_key = block.key();
      add(hash_bytes(last_key),
          block.value().size() > most_direct_row_bytes ? block_mask_ : number + 1);
    }
  }
  if (entries_left != 0) fail_damaged("a table file has fewer keys than it counts");
  file_.expect_random_reads();
}

std::uint64_t HashedFile::memory_for(const rocksdb::TableProperties& properties) {
  return sizeof(Slot) * (slots_for(properties.num_entries) + properties.num_data_blocks);
}

void HashedFile::add(std::uint64_t hash, Slot block) {
  std::size_t place = first_place(hash);
  while (slots_[place] != 0) place = after(place);
  slots_[place] = tag_of(hash) | block;
}

HashedFile::Holds HashedFile::find(std::string_view key, std::uint64_t hash,
                                   std::string& value) const {
  // The slots on the way to a key's own were taken before it. So none of them leads to a later
  // block, which might begin with an older version.
  for (std::size_t place = first_place(hash); slots_[place] != 0; place = after(place)) {
    if (tag_of(slots_[place]) != tag_of(hash)) continue;
    const Slot number = slots_[place] & block_mask_;
    if (number == block_mask_) return Holds::unknown;
    for (TableFile::Block block(file_, number - 1); block.next();) {
      if (block.key() != key) continue;
      if (block.is_erased()) return Holds::erasure;
      value = block.value();
      return Holds::value;
    }
  }
  return Holds::nothing;
}

}  // namespace regiondb::engine
