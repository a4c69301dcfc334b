#include "cli/sql/formats.h"

#include <fmt/format.h>

#include <map>

#include "cli/file.h"
#include "cli/output/console.h"
#include "cli/output/csv.h"
#include "cli/output/json.h"
#include "cli/output/text.h"
#include "cli/sql/text_table.h"

namespace regiondb::cli {
namespace {

/// UTF-8 that must wait until it is known to be whole. What outgrows memory waits in a file.
class HeldOutput {
 public:
  void append(std::string_view text) {
    constexpr std::size_t memory_bytes = std::size_t{4} << 20;
    tail_ += text;
    if (tail_.size() < memory_bytes) return;
    if (!head_) head_ = File::temporary();
    head_->write(tail_);
    tail_.clear();
  }

  void release() const {
    for (std::uint64_t offset = 0; head_ && offset < head_->size_bytes();) {
      std::string block = head_->read_at(offset);
      while (!is_utf8(block)) block.pop_back();
      print(block);
      offset += block.size();
    }
    print(tail_);
  }

 private:
  std::optional<File> head_;
  std::string tail_;
};

std::string json_array(std::span<const Value> values) {
  std::string json = "[";
  for (const Value& value : values) {
    if (json.size() > 1) json += ',';
    append_json(json, value);
  }
  return json + ']';
}

void print_json(Answer& reply) {
  HeldOutput line;
  if (reply.columns().empty()) {
    line.append(fmt::format(R"({{"changed":{})", reply.changed()));
  } else {
    line.append(R"({"columns":)" + json_array(column_names(reply.columns())) + R"(,"rows":[)");
    std::string_view separator;
    for (const Row& row : reply) {
      line.append(std::exchange(separator, ","));
      line.append(json_array(row.values()));
    }
    line.append("]");
  }
  const std::vector<Value> notices(reply.notices().begin(), reply.notices().end());
  if (!notices.empty()) line.append(R"(,"notices":)" + json_array(notices));
  line.append("}\n");
  line.release();
}

/// A repeated name takes the first of `_2`, `_3` and so on that leaves it unlike all others.
std::vector<std::string> distinct_names(std::span<const Column> columns) {
  std::map<std::string, int> last_suffix;
  for (const Column& column : columns) last_suffix[column.name] = 0;
  std::vector<std::string> names;
  for (const Column& column : columns) {
    int& suffix = last_suffix[column.name];
    std::string name = column.name;
    while (++suffix > 1) {
      name = fmt::format("{}_{}", column.name, suffix);
      if (!last_suffix.contains(name)) break;
    }
    names.push_back(std::move(name));
  }
  return names;
}

void print_json_lines(Answer& reply) {
  JsonLineWriter writer;
  const std::vector<std::string> names = distinct_names(reply.columns());
  for (std::size_t i = 0; i < names.size(); ++i) writer.add_member(names[i], i);
  for (const Row& row : reply) print(writer.line(row.values()));
}

void print_csv(Answer& reply) {
  print(csv_row(column_names(reply.columns())));
  for (const Row& row : reply) print(csv_row(row.values()));
}

void print_table(Answer& reply) {
  TextTable table(reply.columns());
  for (const Row& row : reply) table.add(row.values());
  table.finish();
}

}  // namespace

void print_reply(Answer& reply, Format format) {
  if (format == Format::json) return print_json(reply);
  if (!reply.columns().empty()) {
    if (format == Format::table) print_table(reply);
    if (format == Format::csv) print_csv(reply);
    if (format == Format::jsonl) print_json_lines(reply);
  } else if (format == Format::table) {
    print(reply.changed() == 0 ? "OK\n" : counted(reply.changed(), "row") + " changed\n");
  }
  for (const std::string& notice : reply.notices()) tell("note: " + notice);
}

void print_json_error(const Error& error) {
  print(fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})"
                    "\n",
                    to_string(error.code), json_string(error.to_string())));
}

}  // namespace regiondb::cli
