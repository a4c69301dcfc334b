#pragma once

#include <array>

#include "cli/simulate/record.h"
#include "cli/simulate/report/chart.h"

namespace regiondb::cli::simulate {

/// The least share of the writes for each of the classes "heat0", "heat1" and so on. The scale is
/// fixed, so that the pictures of two runs can be compared.
inline constexpr std::array heat_shares{0.0, 0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6};

/// Each region as a band through `time`, shaded by its share of the writes.
Chart key_space_chart(const Record& record, Chart::Frame frame, const Axis& time);

}  // namespace regiondb::cli::simulate
