#include "cli/feed/json_lines.h"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>
#include <boost/system/error_code.hpp>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

struct DigitKeepingHandler {
  using Text = boost::json::string_view;
  using Code = boost::system::error_code;

  static constexpr std::size_t max_object_size = boost::json::object::max_size();
  static constexpr std::size_t max_array_size = boost::json::array::max_size();
  static constexpr std::size_t max_key_size = boost::json::string::max_size();
  static constexpr std::size_t max_string_size = boost::json::string::max_size();

  template <typename... Values, typename... Given>
  bool push(void (boost::json::value_stack::*how)(Values...), Given... values) {
    (stack.*how)(values...);
    return true;
  }
  using Stack = boost::json::value_stack;

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_object_begin(Code&) { return true; }
  static bool on_array_begin(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_object_end(std::size_t size, Code&) { return push(&Stack::push_object, size); }
  bool on_array_end(std::size_t size, Code&) { return push(&Stack::push_array, size); }
  bool on_key_part(Text text, std::size_t, Code&) { return push(&Stack::push_chars, text); }
  bool on_key(Text text, std::size_t, Code&) { return push(&Stack::push_key, text); }
  bool on_string_part(Text text, std::size_t, Code&) { return push(&Stack::push_chars, text); }
  bool on_string(Text text, std::size_t, Code&) { return push(&Stack::push_string, text); }
  bool on_number_part(Text text, Code&) { return push(&Stack::push_chars, text); }
  bool on_int64(std::int64_t, Text text, Code&) { return push(&Stack::push_string, text); }
  bool on_uint64(std::uint64_t, Text text, Code&) { return push(&Stack::push_string, text); }
  bool on_double(double, Text text, Code&) { return push(&Stack::push_string, text); }
  bool on_bool(bool truth, Code&) { return push(&Stack::push_bool, truth); }
  bool on_null(Code&) { return push(&Stack::push_null); }

  Stack stack;
};

}  // namespace

bool JsonLines::has_more() {
  if (rest_.empty() && !ended_) {
    rest_ = block_ = file_.read();
    ended_ = rest_.empty();
  }
  return !ended_;
}

std::optional<boost::json::value> JsonLines::next() {
  for (++number_; has_more() && (rest_.front() == '\n' || rest_.front() == '\r');) {
    if (rest_.front() == '\n') ++number_;
    rest_.remove_prefix(1);
  }
  if (!has_more()) return std::nullopt;

  boost::json::basic_parser<DigitKeepingHandler> parser(boost::json::parse_options{});
  parser.handler().stack.reset();
  for (bool whole = false; !whole;) {
    whole = !has_more();
    const std::string_view piece = rest_.substr(0, rest_.find('\n'));
    whole = whole || piece.size() < rest_.size();
    rest_.remove_prefix(std::min(rest_.size(), piece.size() + 1));

    boost::system::error_code problem;
    // The parser starts afresh after a whole value, so it must not see what follows that.
    const std::size_t used =
        parser.done() ? 0 : parser.write_some(!whole, piece.data(), piece.size(), problem);
    if (problem == boost::json::error::incomplete) fail(ErrorCode::syntax, "it is cut short");
    if (problem || piece.find_first_not_of(" \t\r", used) != std::string_view::npos) {
      fail(ErrorCode::syntax, "it is not one JSON value");
    }
  }
  return parser.handler().stack.release();
}

}  // namespace regiondb::cli
