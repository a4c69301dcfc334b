#include "cli/sync/answers.h"

#include <boost/json/parse.hpp>

#include "cli/failure.h"
#include "cli/output/text.h"
#include "cli/sync/target.h"

namespace regiondb::cli {
namespace {

/// Null if it is not JSON.
boost::json::value parsed_answer(const Response& response) {
  boost::system::error_code ignored;
  boost::json::parse_options options;
  options.max_depth = 200;
  return boost::json::parse(response.body, ignored, {}, options);
}

template <typename T>
const T& expected_part(const T* part, std::string_view pointer) {
  if (part != nullptr) return *part;
  fail(ErrorCode::io, "the server's answer lacks {}; is the URL right?", pointer);
}

}  // namespace

const boost::json::value& part_of(const boost::json::value& json, std::string_view pointer) {
  static const boost::json::value nothing;
  boost::system::error_code ignored;
  const boost::json::value* const part = json.find_pointer(pointer, ignored);
  return part != nullptr ? *part : nothing;
}

std::string text_at(const boost::json::value& json, std::string_view pointer) {
  return std::string(expected_part(part_of(json, pointer).if_string(), pointer));
}

std::int64_t number_at(const boost::json::value& json, std::string_view pointer) {
  return expected_part(part_of(json, pointer).if_int64(), pointer);
}

const boost::json::array& array_at(const boost::json::value& json, std::string_view pointer) {
  return expected_part(part_of(json, pointer).if_array(), pointer);
}

std::string reason_in(const boost::json::value& error) {
  std::string reason;
  for (const char* pointer :
       {"", "/msg", "/details/0/errorMessages/0", "/type", "/reason", "/caused_by/reason"}) {
    if (const boost::json::string* const text = part_of(error, pointer).if_string())
      reason.append(reason.empty() ? "" : ": ").append(first_characters(*text, 300));
  }
  return reason.empty() ? "no reason given" : reason;
}

std::string reason_in(const Response& response) {
  return reason_in(part_of(parsed_answer(response), "/error"));
}

boost::json::value json_of(const Response& response, const Url& target) {
  if (response.status == 404) {
    throw TargetGone({ErrorCode::not_found,
                      fmt::format("there is no core, collection or index at {}", target.text())});
  }
  if (!response.ok())
    fail(ErrorCode::io, "{} answered {}: {}", target.text(), response.status, reason_in(response));
  boost::json::value json = parsed_answer(response);
  if (!json.is_object())
    fail(ErrorCode::io, "{} did not answer in JSON; is the URL right?", target.text());
  return json;
}

}  // namespace regiondb::cli
