#include "cluster/mongodb/mongo_iterator.h"

#include <algorithm>
#include <utility>

namespace regiondb::cluster {

MongoIterator::MongoIterator(const Link& link, Storage::Read read, KeyRange range, bool reverse,
                             std::vector<IdRange> erased, Storage::Snapshot own)
    : link_(link),
      read_(read),
      reverse_(reverse),
      erased_(std::move(erased)),
      own_(std::move(own)) {
  seek(std::move(range));
}

void MongoIterator::seek(KeyRange range) {
  constexpr std::size_t first_page_size = 32;
  rest_ = IdRange::of(range);
  page_size_ = first_page_size;
  position_ = 0;
  const auto* const moment = static_cast<const MongoMoment*>(read_.snapshot);
  page_ = moment != nullptr ? moment->take_prefetched(rest_).value_or(Page()) : Page();
  if (reverse_) std::ranges::reverse(page_.items);
  land();
}

void MongoIterator::step() {
  ++position_;
  land();
}

void MongoIterator::land() {
  for (valid_ = false;; ++position_) {
    if (position_ == page_.items.size() && !page_.is_last) read_page();
    if (position_ == page_.items.size()) return;
    const std::string& id = page_.items[position_].id;
    const auto erased = std::ranges::find_if(
        erased_, [&](const IdRange& range) { return range.begin <= id && id < range.end; });
    if (erased == erased_.end()) break;
    rest_.begin = std::max(rest_.begin, erased->end);
  }
  key_ = own_key_ = key_of(page_.items[position_].id);
  valid_ = true;
}

void MongoIterator::read_page() {
  constexpr std::size_t largest_page_size = 2048;
  position_ = 0;
  page_ = {.is_last = true};
  if (rest_.begin >= rest_.end) return;
  page_ = at_moment(link_, read_, [&](const MongoMoment& moment) {
    return moment.find(collection_of(rest_.begin), rest_.filter(), page_size_, reverse_);
  });
  page_size_ = std::min(4 * page_size_, largest_page_size);
  if (page_.is_last) return;
  (reverse_ ? rest_.end : rest_.begin) = page_.items.back().id + (reverse_ ? "" : "0");
}

}  // namespace regiondb::cluster
