// RocksDB gives a read its sequence number before it asks a buffer for a key or an iterator, and
// gives out that number only once its keys have been inserted. So whatever still waits after
// `catch_up` is too new for the read that called it.

#include "engine/storage/rocksdb/lazy_skip_list.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <cwchar>
#include <span>
#include <utility>
#include <vector>

#include "engine/codec/bytes.h"
#include "engine/failure.h"
#include "engine/mutex.h"
#include "engine/sort/sort_buffer.h"

namespace regiondb::engine {
namespace {

using rocksdb::KeyHandle;

/// Fewer lie too far apart in the list to gain from their order.
constexpr std::size_t fewest_sorted_keys = 32;
constexpr std::size_t key_sort_bytes = std::size_t{8} << 20;
/// A skip list estimates by its random heights, and may take this many keys for none.
constexpr std::uint64_t most_counted_keys = 64;

/// Past this many searches among the waiting keys, it is quicker to link them.
constexpr std::size_t most_searches = 1024;

/// A key's hash, in the type that the C library searches quickly.
using Tag = wchar_t;
Tag tag_of(const rocksdb::Slice& key) { return static_cast<Tag>(hash_bytes(key.ToStringView())); }

thread_local const rocksdb::Slice* sought_key = nullptr;

class LazySkipList final : public rocksdb::MemTableRep {
 public:
  LazySkipList(const KeyComparator& order, rocksdb::Allocator* allocator, MemTableRep* list,
               std::size_t most_waiting_keys)
      : MemTableRep(allocator), order_(order), list_(list), most_waiting_keys_(most_waiting_keys) {}

  KeyHandle Allocate(std::size_t bytes, char** buffer) override {
    return list_->Allocate(bytes, buffer);
  }
  void Insert(KeyHandle key) override {
    const Tag tag = tag_of(UserKey(static_cast<const char*>(key)));
    bool is_due = false;
    {
      const Lock lock(waiting_mutex_);
      waiting_tags_.push_back(tag);
      waiting_.push_back(key);
      // The first allocates the hint, and RocksDB allows no allocation in a buffer that is full.
      is_due = ++taken_ == 1 || waiting_.size() == most_waiting_keys_;
    }
    if (is_due) catch_up();
  }
  void InsertConcurrently(KeyHandle key) override { Insert(key); }
  std::size_t ApproximateMemoryUsage() override { return list_->ApproximateMemoryUsage(); }

  bool Contains(const char* key) const override { return whole_list().Contains(key); }
  void Get(const rocksdb::LookupKey& key, void* state, bool (*visit)(void*, const char*)) override {
    if (sought_key == nullptr || may_be_waiting(*sought_key)) catch_up();
    list_->Get(key, state, visit);
  }
  Iterator* GetIterator(rocksdb::Arena* arena) override { return whole_list().GetIterator(arena); }
  std::uint64_t ApproximateNumEntries(const rocksdb::Slice& begin,
                                      const rocksdb::Slice& end) override {
    const std::unique_ptr<Iterator> keys(whole_list().GetIterator());
    std::uint64_t count = 0;
    for (keys->Seek(begin, nullptr); keys->Valid() && order_(keys->key(), end) < 0; keys->Next()) {
      if (++count == most_counted_keys)
        return std::max(count, list_->ApproximateNumEntries(begin, end));
    }
    return count;
  }
  void UniqueRandomSample(std::uint64_t keys, std::uint64_t wanted,
                          std::unordered_set<const char*>* sample) override {
    whole_list().UniqueRandomSample(keys, wanted, sample);
  }

 private:
  MemTableRep& whole_list() const {
    catch_up();
    return *list_;
  }

  /// Most gets are of older keys, and would have the new ones linked in small groups.
  bool may_be_waiting(const rocksdb::Slice& key) {
    if (linked_ == taken_) return false;
    const Lock lock(waiting_mutex_);
    const bool is_linking = linked_ + waiting_.size() != taken_;
    return is_linking || ++searches_ > most_searches ||
           std::wmemchr(waiting_tags_.data(), tag_of(key), waiting_tags_.size()) != nullptr;
  }

  void catch_up() const {
    if (linked_ == taken_) return;
    const Lock linking(linking_mutex_);
    std::vector<KeyHandle> keys;
    {
      const Lock lock(waiting_mutex_);
      keys.swap(waiting_);
      waiting_tags_.clear();
      searches_ = 0;
    }
    // Without memory for that, they go in as they came.
    std::ignore = guarded([&] {
      for (std::span<KeyHandle> rest = keys; rest.size() >= fewest_sorted_keys;)
        rest = rest.subspan(sort_some(rest));
    });
    for (KeyHandle key : keys) list_->InsertWithHint(key, &hint_);
    linked_ += keys.size();
  }

  /// Sorts as many of the first keys as there is memory for, and returns how many.
  std::size_t sort_some(std::span<KeyHandle> keys) const {
    SortBuffer sorted(key_sort_bytes);
    for (KeyHandle key : keys) {
      const auto handle = std::bit_cast<std::array<char, sizeof key>>(key);
      const Record record{UserKey(static_cast<const char*>(key)).ToStringView(),
                          {handle.data(), handle.size()}};
      if (!sorted.has_room(record)) break;
      sorted.add(record);
    }
    sorted.sort();
    std::size_t count = 0;
    while (const auto record = sorted.next()) {
      std::memcpy(static_cast<void*>(&keys[count++]), record->value.data(), sizeof(KeyHandle));
    }
    return count;
  }

  const KeyComparator& order_;
  const std::unique_ptr<MemTableRep> list_;
  const std::size_t most_waiting_keys_;
  /// Taken first. Writers go on while a reader holds it.
  mutable Mutex linking_mutex_;
  mutable void* hint_ GUARDED_BY(linking_mutex_) = nullptr;
  mutable Mutex waiting_mutex_;
  mutable std::vector<KeyHandle> waiting_ GUARDED_BY(waiting_mutex_);
  mutable std::vector<Tag> waiting_tags_ GUARDED_BY(waiting_mutex_);
  mutable std::size_t searches_ GUARDED_BY(waiting_mutex_) = 0;
  /// The keys that have come, and those of them that are in the list.
  std::atomic<std::size_t> taken_;
  mutable std::atomic<std::size_t> linked_;
};

class LazySkipLists final : public rocksdb::SkipListFactory {
 public:
  explicit LazySkipLists(std::size_t most_waiting_keys) : most_waiting_keys_(most_waiting_keys) {}

  using SkipListFactory::CreateMemTableRep;
  rocksdb::MemTableRep* CreateMemTableRep(const rocksdb::MemTableRep::KeyComparator& order,
                                          rocksdb::Allocator* allocator,
                                          const rocksdb::SliceTransform* prefixes,
                                          rocksdb::Logger* logger) override {
    return new LazySkipList(order, allocator,
                            SkipListFactory::CreateMemTableRep(order, allocator, prefixes, logger),
                            most_waiting_keys_);
  }

 private:
  std::size_t most_waiting_keys_;
};

}  // namespace

SoughtKey::SoughtKey(std::string_view key) : key_(key) { sought_key = &key_; }
SoughtKey::~SoughtKey() { sought_key = nullptr; }

std::shared_ptr<rocksdb::MemTableRepFactory> lazy_skip_lists(std::size_t most_waiting_keys) {
  return std::make_shared<LazySkipLists>(most_waiting_keys);
}

}  // namespace regiondb::engine
