#include "cli/simulate/ageing.h"

namespace regiondb::cli::simulate {

void Ageing::end_step(std::uint64_t done, const Table& table, std::span<Model* const> models) {
  done_ = done;
  live_steps_.push_back(done);
  if (settings_.ttl > 0) {
    while (live_steps_.front() + settings_.ttl <= done) live_steps_.pop_front();
    // A row's version is the number of the operation that wrote it.
    for (Model* const model : models) {
      model->erase_if([&](std::uint64_t /*id*/, std::uint64_t version) {
        return version < live_steps_.front();
      });
    }
  }

  constexpr std::uint64_t width = RowMaker::key_space / 10;
  for (; truncations_ < done * settings_.truncations / settings_.operations; ++truncations_) {
    const std::uint64_t first = random_.below(RowMaker::key_space - width);
    table.erase_range(Range::between(first, first + width)).value();
    for (Model* const model : models) {
      model->erase_if([&](std::uint64_t id, std::uint64_t /*version*/) {
        return id >= first && id <= first + width;
      });
    }
  }
}

}  // namespace regiondb::cli::simulate
