#include "engine/storage/rocksdb/cache/write_log.h"

#include <algorithm>
#include <cstring>

namespace regiondb::engine {
namespace {

/// A few milliseconds of the fastest writing. More would push much out of the processor's caches.
constexpr std::uint64_t most_logged_bytes = std::uint64_t{128} << 10;
constexpr std::uint64_t bytes_per_write = 128;

struct KeyHeader {
  std::uint32_t bytes;
  Family family;
};

/// Leaves the keys from `begin` up to `end` out of `range`, and all beyond them.
void stop_short_of(std::string_view begin, std::string_view end, bool reverse, KeyRange& range) {
  if (begin >= range.end || (!end.empty() && end <= range.begin)) return;
  if (reverse) {
    range.begin = end.empty() ? range.end : end;
  } else {
    range.end = begin;
  }
}

}  // namespace

WriteLog::Ticket WriteLog::begin_write(std::span<const KeyEdit> keys,
                                       std::span<const KeyRange> ranges, Sequence now) {
  std::list<Write> fresh(1);
  Write& write = fresh.front();
  write.began = now;
  write.ranges.assign(ranges.begin(), ranges.end());
  std::size_t bytes = 0;
  for (const KeyEdit& edit : keys) bytes += sizeof(KeyHeader) + edit.key.size();
  if (bytes > most_logged_bytes) {
    for (std::size_t family = 0; family < family_names.size(); ++family) {
      write.ranges.push_back({static_cast<Family>(family)});
    }
  } else {
    write.keys.resize(bytes);
    char* next = write.keys.data();
    for (const KeyEdit& edit : keys) {
      const KeyHeader header{static_cast<std::uint32_t>(edit.key.size()), edit.family};
      std::memcpy(next, &header, sizeof header);
      next += sizeof header + edit.key.copy(next + sizeof header, edit.key.size());
    }
  }
  const Lock lock(mutex_);
  under_way_.splice(under_way_.begin(), fresh);
  return under_way_.begin();
}

void WriteLog::end_write(Ticket ticket, Sequence now) noexcept {
  const auto bytes_of = [](const Write& write) {
    return write.keys.size() + bytes_per_write * (1 + write.ranges.size());
  };
  const Lock lock(mutex_);
  ticket->ended = std::max(now, ended_.empty() ? forgotten_ : ended_.back().ended);
  ended_.splice(ended_.end(), under_way_, ticket);
  for (bytes_ += bytes_of(*ticket); bytes_ > most_logged_bytes; ended_.pop_front()) {
    bytes_ -= bytes_of(ended_.front());
    forgotten_ = ended_.front().ended;
  }
}

bool WriteLog::is_alone_in(Ticket ticket, const KeyRange& range) const {
  KeyRange unwritten = range;
  return keep_unwritten(unwritten, false, ticket->began, &*ticket) && unwritten.end == range.end;
}

bool WriteLog::keep_unwritten(KeyRange& range, bool reverse, Sequence read_at,
                              const Write* except) const {
  const auto avoid = [&](const Write& write) {
    if (&write == except) return;
    for (const auto& [family, begin, end] : write.ranges) {
      if (family == range.family) stop_short_of(begin, end, reverse, range);
    }
    for (std::string_view rest = write.keys; !rest.empty();) {
      KeyHeader header{};
      std::memcpy(&header, rest.data(), sizeof header);
      const std::string_view key = rest.substr(sizeof header, header.bytes);
      rest.remove_prefix(sizeof header + header.bytes);
      if (header.family != range.family || !range.contains(key)) continue;
      stop_short_of(key, std::string(key) + '\0', reverse, range);
    }
  };
  const Lock lock(mutex_);
  if (read_at < forgotten_) return false;
  for (const Write& write : under_way_) avoid(write);
  for (auto write = ended_.rbegin(); write != ended_.rend() && write->ended > read_at; ++write) {
    avoid(*write);
  }
  return range.begin < range.end;
}

}  // namespace regiondb::engine
