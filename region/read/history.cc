#include "region/read/history.h"

#include "engine/codec/bytes.h"
#include "region/catalog/history_keys.h"
#include "regiondb/limits.h"

namespace regiondb::region {

std::string RowState::encode() const {
  std::string stored;
  engine::put_time(stored, end);
  stored += packed;
  return stored;
}

RowState RowState::decode(std::string_view stored) {
  return {engine::take_time(stored), std::string(stored)};
}

std::string HistoryHead::encode() const {
  std::string stored;
  engine::put_number(stored, first);
  engine::put_number(stored, next);
  return stored;
}

HistoryHead HistoryHead::decode(std::string_view stored) {
  const HistoryHead head{engine::take_number(stored), engine::take_number(stored)};
  if (head.first >= head.next || head.next - head.first > limits::versions || !stored.empty()) {
    engine::fail_damaged("a row's list of earlier states makes no sense");
  }
  return head;
}

HistoryHead History::head() const {
  std::string stored;
  return storage_.get(Family::rows, head_key(row_key_), read_, stored) ? HistoryHead::decode(stored)
                                                                       : HistoryHead();
}

RowState History::state(std::uint64_t number) const {
  std::string stored;
  if (!storage_.get(Family::rows, state_key(row_key_, number), read_, stored)) {
    engine::fail_damaged(fmt::format(
        "row {} of table {} lacks an earlier state",
        engine::describe(table_.decode_key(table_.primary_key_of(row_key_))), table_.name()));
  }
  return RowState::decode(stored);
}

HistoryHead History::kept(HistoryHead stored, bool has_row, Timestamp now) const {
  const Retention& retention = table_.retention();
  stored.keep_last(most_earlier_states(retention, has_row));
  if (has_row || stored.empty() || !retention.ttl) return stored;
  if (table_.deadline_of(table_.primary_key_of(row_key_), state(stored.next - 1).packed) <= now)
    stored.clear();
  return stored;
}

}  // namespace regiondb::region
