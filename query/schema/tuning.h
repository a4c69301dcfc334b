#pragma once

#include <span>
#include <string_view>

namespace regiondb::query {

/// The options by which Phoenix and HBase tune what regiondb does not have, or does anyway.
std::span<const std::string_view> tuning_options();
/// Whether it is one of those, or a setting of their configuration, such as `hbase.hstore.x`.
bool is_tuning_option(std::string_view name);

}  // namespace regiondb::query
