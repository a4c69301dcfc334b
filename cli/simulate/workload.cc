#include "cli/simulate/workload.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace regiondb::cli::simulate {
namespace {

constexpr double zipfian_groups = 10'000;
constexpr double hot_spot_width = 0.05;
constexpr double hot_spot_share = 0.8;
/// Under time-ordered keys, updates and lookups go to this latest part of the time so far.
constexpr double recent_part = 0.02;
constexpr std::size_t max_old_rows = 4096;

}  // namespace

Workload::Workload(const Settings& settings, std::uint64_t thread)
    : settings_(settings),
      thread_(thread),
      random_(settings.seed, thread),
      model_(settings, thread) {}

Operation Workload::next(std::uint64_t number) {
  const std::uint64_t threads = settings_.threads;
  const std::size_t phase = number * settings_.mixes.size() / settings_.operations;
  const Action action = draw_action(settings_.mixes[phase]);
  const double place =
      draw_place(action, static_cast<double>(number) / static_cast<double>(settings_.operations));
  const auto key = static_cast<std::uint64_t>(place * RowMaker::key_space);
  Operation operation{.action = action, .id = key - key % threads + thread_, .version = number};

  if (action == Action::lookup) {
    aim_lookup(operation);
  } else if (action == Action::insert) {
    while (model_.rows().contains(operation.id)) operation.id += threads;
    model_.put(operation.id, number);
  } else {
    operation.id = row_from(operation.id);
    remember_old_row(operation.id);
    action == Action::update ? model_.put(operation.id, number) : model_.erase(operation.id);
  }
  digest_ = Random(digest(), static_cast<std::uint64_t>(action), operation.id, operation.index,
                   operation.tag);
  return operation;
}

Action Workload::draw_action(const PerAction& mix) {
  std::uint64_t draw = random_.below(std::reduce(mix.begin(), mix.end()));
  std::size_t position = 0;
  while (draw >= mix[position]) draw -= mix[position++];
  const auto action = static_cast<Action>(position);

  const std::size_t rows = model_.rows().size();
  if (action != Action::lookup && rows == 0) return Action::insert;
  const bool full = rows >= settings_.max_rows / settings_.threads;
  return action == Action::insert && full ? Action::erase : action;
}

double Workload::draw_place(Action action, double progress) {
  const bool revisits = action == Action::update || action == Action::lookup;
  const double draw = random_.fraction();
  switch (settings_.keys) {
    case KeyPattern::uniform:
      break;
    case KeyPattern::time_ordered:
      if (action == Action::erase) return 0;
      return revisits ? progress * (1 - recent_part * draw) : progress;
    case KeyPattern::zipfian: {
      // Group k is drawn in proportion to log(1 + 1/k), which is close to 1/k. Its first row takes
      // all its visits.
      const double group = std::floor(std::pow(zipfian_groups + 1, draw)) - 1;
      return (group + (revisits ? 0 : random_.fraction())) / zipfian_groups;
    }
    case KeyPattern::hot_spot: {
      if (random_.fraction() >= hot_spot_share) break;
      const double in_phase = std::fmod(progress * static_cast<double>(settings_.mixes.size()), 1);
      return in_phase * (1 - hot_spot_width) + draw * hot_spot_width;
    }
  }
  return draw;
}

std::uint64_t Workload::row_from(std::uint64_t id) const {
  const auto& rows = model_.rows();
  const auto row = rows.lower_bound(id);
  return row != rows.end() ? row->first : rows.rbegin()->first;
}

// A row that exists would show a missing entry, and one that has gone a stale entry. The rest are
// drawn apart from the rows, so that the check does not rest on our idea of what could go wrong.
void Workload::aim_lookup(Operation& lookup) {
  const std::uint64_t aim = random_.below(4);
  if (aim <= 1 && !model_.rows().empty()) {
    lookup.id = row_from(lookup.id);
    lookup.version = model_.rows().at(lookup.id);
  } else if (aim == 2 && !old_rows_.empty()) {
    std::tie(lookup.id, lookup.version) = old_rows_[random_.below(old_rows_.size())];
  }
  if (settings_.indexes == 0) return;
  lookup.index = random_.below(settings_.indexes);
  // Left alone, the version is one that no row ever had, and so the tag is a random one.
  lookup.tag = model_.maker().tag(lookup.id, lookup.version, lookup.index);
  lookup.is_range = settings_.range_percent > 0 && random_.below(100) < settings_.range_percent;
  if (lookup.is_range) lookup.tag = model_.maker().stem_of(lookup.tag);
}

void Workload::remember_old_row(std::uint64_t id) {
  const std::pair row(id, model_.rows().at(id));
  if (old_rows_.size() < max_old_rows) {
    old_rows_.push_back(row);
  } else {
    old_rows_[random_.below(max_old_rows)] = row;
  }
}

}  // namespace regiondb::cli::simulate
