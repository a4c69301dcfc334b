#include "region/jobs/rewrite/survey.h"

namespace regiondb::region {

RowsSize measure_rows(RangeWalk& row, const Job& job) {
  RowsSize size;
  for (; row.valid(); row.step()) {
    if (size.rows++ % Job::stride == 0) job.check();
    size.bytes += row.key().size() + row.value().size();
  }
  return size;
}

Survey::Survey(const Storage& storage, const Catalog& catalog, TableLocks& table,
               std::span<const std::size_t> positions, const Job& job)
    : storage_(storage) {
  std::map<std::size_t, std::int64_t> believed_bytes;
  {
    // With no write under way, the running sizes and the snapshot are of the same rows.
    const std::scoped_lock closed(table.gate);
    view_ = catalog.view();
    table.turns.confirm();
    table_ = &view_.tables->at(table);
    for (const std::size_t position : positions) {
      believed_bytes[position] = table_->regions[position]->load->bytes;
    }
  }
  for (const auto& [position, believed] : believed_bytes) {
    const RowsSize size = sizes_[position] = measure_rows(rows_of(position), job);
    table_->regions[position]->load->bytes += static_cast<std::int64_t>(size.bytes) - believed;
  }
}

RangeWalk& Survey::rows_of(std::size_t position) {
  if (!row_) return row_.emplace(storage_, view_.read(false), table_->rows_of(position));
  row_->seek(table_->rows_of(position));
  return *row_;
}

std::vector<std::string> Survey::points(std::size_t position, std::uint64_t pieces,
                                        const Job& job) {
  const RowsSize whole = size(position);
  std::vector<std::string> points;
  RowsSize passed;
  for (auto& row = rows_of(position); row.valid() && points.size() + 1 < pieces; row.step()) {
    const bool piece_is_full = passed.bytes * pieces >= whole.bytes * (points.size() + 1);
    const bool rows_run_out = whole.rows - passed.rows <= pieces - 1 - points.size();
    if (passed.rows > 0 && (piece_is_full || rows_run_out)) {
      points.emplace_back(table_->layout->place_of(row.key()));
    }
    if (++passed.rows % Job::stride == 0) job.check();
    passed.bytes += row.key().size() + row.value().size();
  }
  return points;
}

}  // namespace regiondb::region
