#pragma once

// Reading what the search servers answer.

#include <boost/json/value.hpp>

#include <string>
#include <string_view>

#include "cli/sync/http.h"

namespace regiondb::cli {

/// Null wherever a step of the JSON pointer is missing.
const boost::json::value& part_of(const boost::json::value& json, std::string_view pointer);
/// These fail unless it is there.
std::string text_at(const boost::json::value& json, std::string_view pointer);
std::int64_t number_at(const boost::json::value& json, std::string_view pointer);
const boost::json::array& array_at(const boost::json::value& json, std::string_view pointer);

/// What the `error` of either server says, cut short.
std::string reason_in(const boost::json::value& error);
std::string reason_in(const Response& response);
/// Fails unless the request to that target succeeded, and with TargetGone on a 404.
boost::json::value json_of(const Response& response, const Url& target);

}  // namespace regiondb::cli
