#include "query/schema/sequence_cache.h"

#include <algorithm>

#include "engine/failure.h"

namespace regiondb::query {
namespace {

/// Wide enough for any sum or difference of two.
Int128 setting_of(const Row& sequence, std::string_view name) {
  return sequence[name].as<std::int64_t>();
}

/// Whether a sequence's row has the same next value as a reservation left there.
bool is_untouched(const Row& sequence, const Value& id, const Value& beyond) {
  return sequence["id"] == id && sequence["next"] == beyond;
}

}  // namespace

SequenceCache::~SequenceCache() {
  // A failure only leaves a gap.
  std::ignore = engine::guarded([&] { give_back(); });
}

void SequenceCache::give_back() const {
  for (const auto& named : reserved_) {
    const Reserved& reserved = named.second;
    if (reserved.left == 0) continue;
    const auto rewind = [&](Row& sequence, bool exists) {
      if (!exists || !is_untouched(sequence, reserved.id, reserved.beyond)) return Edit::keep;
      sequence["next"] = static_cast<std::int64_t>(reserved.next);
      return Edit::write;
    };
    table_->modify({named.first}, rewind, {.sync = false}).value();
  }
}

void SequenceCache::reserve(Row& sequence, std::uint32_t count, Reserved& reserved) {
  const Int128 increment = setting_of(sequence, "increment");
  const Int128 first = setting_of(sequence, increment > 0 ? "min_value" : "max_value");
  const Int128 last = setting_of(sequence, increment > 0 ? "max_value" : "min_value");
  const bool cycles = sequence["cycle"].as<bool>();
  if (cycles && count > 1) {
    engine::fail(ErrorCode::refused, "sequence {} cycles, so it gives one value at a time",
                 sequence["name"].to_string());
  }
  if (reserved.left > 0 && is_untouched(sequence, reserved.id, reserved.beyond))
    sequence["next"] = static_cast<std::int64_t>(reserved.next);
  const Int128 available =
      sequence["next"].is_null() ? 0 : (last - setting_of(sequence, "next")) / increment + 1;
  if (available < count) {
    engine::fail(ErrorCode::out_of_range, "sequence {} would pass its {}, {}",
                 sequence["name"].to_string(), increment > 0 ? "MAXVALUE" : "MINVALUE", last);
  }
  reserved.id = sequence["id"];
  reserved.next = setting_of(sequence, "next");
  reserved.left = std::clamp<Int128>(setting_of(sequence, "cache"), count, available);
  if (reserved.left < available) {
    reserved.beyond = static_cast<std::int64_t>(reserved.next + reserved.left * increment);
  } else {
    reserved.beyond = cycles ? Value(static_cast<std::int64_t>(first)) : Value();
  }
  sequence["next"] = reserved.beyond;
}

std::int64_t SequenceCache::take(const Row& sequence, std::uint32_t count) {
  Reserved& reserved = reserved_[sequence["key"].as<std::string>()];
  if (reserved.id != sequence["id"]) reserved = {};
  if (reserved.left < count || (count > 1 && sequence["cycle"].as<bool>())) {
    // It counts only once it is durable.
    Reserved renewed;
    const auto renew = [&](Row& latest, bool exists) {
      if (!exists || latest["id"] != sequence["id"])
        engine::fail(ErrorCode::not_found, "sequence {} has been dropped",
                     sequence["name"].to_string());
      reserve(latest, count, renewed = reserved);
      return Edit::write;
    };
    if (!table_) table_ = store_.table(sequence_table).value();
    table_->modify({sequence["key"]}, renew, {.sync = true}).value();
    reserved = std::move(renewed);
  }
  const Int128 increment = setting_of(sequence, "increment");
  const auto first = static_cast<std::int64_t>(reserved.next);
  reserved.next += increment * count;
  reserved.left -= count;
  reserved.current = static_cast<std::int64_t>(reserved.next - increment);
  return first;
}

std::optional<std::int64_t> SequenceCache::current(const Row& sequence) const {
  const auto found = reserved_.find(sequence["key"].as<std::string>());
  if (found == reserved_.end() || found->second.id != sequence["id"]) return std::nullopt;
  return found->second.current;
}

}  // namespace regiondb::query
