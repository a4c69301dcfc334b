// Boost.JSON's documents round numbers to doubles and drop repeated names, so we take its events.

#include "cli/files/json/members.h"

#include <boost/json/basic_parser_impl.hpp>

#include <cstdint>
#include <utility>

#include "cli/failure.h"
#include "cli/files/record.h"
#include "cli/output/json.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

class MemberGatherer {
 public:
  using Text = boost::json::string_view;
  using Code = boost::system::error_code;

  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;

  bool on_object_begin(Code& /*code*/) { return open("{"); }
  bool on_array_begin(Code& /*code*/) { return open("["); }
  bool on_object_end(std::size_t /*size*/, Code& /*code*/) { return close('}'); }
  bool on_array_end(std::size_t /*size*/, Code& /*code*/) { return close(']'); }

  bool on_key(Text last, std::size_t /*size*/, Code& code) {
    if (depth_ > 1) return put(Form::nested, json_string(whole(last)) + ':');
    members.push_back({whole(last)});
    if (members.size() > max_record_fields) code = boost::json::error::object_too_large;
    return !code;
  }
  bool on_string(Text last, std::size_t /*size*/, Code& /*code*/) {
    return put(Form::string, depth_ > 1 ? json_string(whole(last)) : whole(last));
  }
  bool on_int64(std::int64_t /*value*/, Text last, Code& /*code*/) {
    return put(Form::number, whole(last));
  }
  bool on_uint64(std::uint64_t /*value*/, Text last, Code& /*code*/) {
    return put(Form::number, whole(last));
  }
  bool on_double(double /*value*/, Text last, Code& /*code*/) {
    return put(Form::number, whole(last));
  }
  bool on_bool(bool value, Code& /*code*/) { return put(Form::boolean, value ? "true" : "false"); }
  bool on_null(Code& /*code*/) { return put(Form::null, "null"); }

  bool on_key_part(Text part, std::size_t /*size*/, Code& /*code*/) { return hold(part); }
  bool on_string_part(Text part, std::size_t /*size*/, Code& /*code*/) { return hold(part); }
  bool on_number_part(Text part, Code& /*code*/) { return hold(part); }

  static bool on_document_begin(Code& /*code*/) { return true; }
  static bool on_document_end(Code& /*code*/) { return true; }
  static bool on_comment_part(Text /*part*/, Code& /*code*/) { return true; }
  static bool on_comment(Text /*last*/, Code& /*code*/) { return true; }

  std::vector<Member> members;

 private:
  bool hold(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string whole(Text last) {
    hold(last);
    return std::exchange(parts_, {});
  }

  bool put(Form form, std::string text) {
    Member& member = members.back();
    if (depth_ == 1) {
      member.form = form;
      member.text = std::move(text);
    } else {
      const char last = member.text.back();
      if (last != '{' && last != '[' && last != ':') member.text += ',';
      member.text += text;
    }
    return true;
  }

  bool open(const char* bracket) {
    if (depth_ > 0) put(Form::nested, bracket);
    ++depth_;
    return true;
  }

  bool close(char bracket) {
    if (--depth_ > 0) members.back().text += bracket;
    return true;
  }

  std::size_t depth_ = 0;
  std::string parts_;
};

}  // namespace

Result<std::vector<Member>> members_of(std::string_view line) {
  const auto refusal = [](std::string why) {
    return Error{ErrorCode::invalid_argument, std::move(why)};
  };
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  if (!trimmed(line).starts_with('{'))
    return refusal("each line must be one JSON object, but this is " + excerpt(line));
  if (!is_utf8(line))
    return refusal("the line is not UTF-8; name the encoding, as in --encoding windows-1252");

  boost::json::parse_options options;
  options.max_depth = limits::nesting;
  boost::json::basic_parser<MemberGatherer> parser(options);
  boost::system::error_code code;
  const std::string_view rest =
      line.substr(parser.write_some(false, line.data(), line.size(), code));
  if (code == boost::json::error::incomplete)
    return refusal("the line ends inside its object; each object must be whole, on one line");
  if (code == boost::json::error::too_deep)
    return refusal(fmt::format("the object is nested more than {} levels deep", limits::nesting));
  if (code == boost::json::error::object_too_large)
    return refusal(fmt::format("the object has more than {} fields", max_record_fields));
  if (code)
    return refusal(fmt::format("the JSON is not valid at {}: {}", excerpt(rest), code.message()));
  if (!rest.empty())
    return refusal(excerpt(rest) + " follows the object; each line must hold just one");
  return std::move(parser.handler().members);
}

}  // namespace regiondb::cli
