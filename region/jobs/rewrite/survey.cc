#include "region/jobs/rewrite/survey.h"

#include "engine/storage/iterator.h"

namespace regiondb::region {

RowsSize measure_rows(const Storage& storage, const View& view, const KeyRange& range,
                      const Job& job) {
  RowsSize size;
  for (engine::Iterator row(storage, view.read(false), range); row.valid(); row.step()) {
    if (++size.rows % Job::stride == 0) job.check();
    size.bytes += row.key().size() + row.value().size();
  }
  return size;
}

Survey::Survey(const Storage& storage, const Catalog& catalog, TableLocks& table,
               std::size_t position, const Job& job)
    : storage_(storage) {
  std::int64_t believed_bytes = 0;
  {
    // With no write under way, the running size and the snapshot are of the same rows.
    const std::scoped_lock closed(table.gate);
    view_ = catalog.view();
    table_ = &view_.tables->at(table);
    believed_bytes = table_->regions[position]->load->bytes;
  }
  range_ = table_->rows_of(position);
  size_ = measure_rows(storage_, view_, range_, job);
  table_->regions[position]->load->bytes += static_cast<std::int64_t>(size_.bytes) - believed_bytes;
}

std::vector<std::string> Survey::points(std::uint64_t pieces, const Job& job) const {
  std::vector<std::string> points;
  RowsSize passed;
  engine::Iterator row(storage_, view_.read(false), range_);
  for (; row.valid() && points.size() + 1 < pieces; row.step()) {
    const bool piece_is_full = passed.bytes * pieces >= size_.bytes * (points.size() + 1);
    const bool rows_run_out = size_.rows - passed.rows <= pieces - 1 - points.size();
    if (passed.rows > 0 && (piece_is_full || rows_run_out)) {
      points.emplace_back(table_->layout->place_of(row.key()));
    }
    if (++passed.rows % Job::stride == 0) job.check();
    passed.bytes += row.key().size() + row.value().size();
  }
  return points;
}

}  // namespace regiondb::region
