// libcsv is fed one line at a time, which gives each record its line number and its raw text. It
// runs in strict mode, because otherwise `"a"b` would swallow the rows that follow without a word.

#include "cli/files/csv/reader.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>

#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

using FaultKind = Record::Fault::Kind;

constexpr unsigned char strict_options = CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL;

}  // namespace

RecordReader::RecordReader(Source& source, Dialect dialect, LineReader::Position start)
    : lines_(source, start), dialect_(dialect), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), strict_options);
  csv_set_delim(parser_.get(), dialect.delimiter);
  csv_set_blk_size(parser_.get(), std::size_t{1} << 20);
  if (!dialect.trim) csv_set_space_func(parser_.get(), [](unsigned char) { return 0; });
}

RecordReader::~RecordReader() { csv_free(parser_.get()); }

Record* RecordReader::next() {
  const std::string blank{' ', '\t', '\r', '\n', dialect_.delimiter};
  while (lines_.has_more()) {
    read_record();
    if (record_.raw.find_first_not_of(blank) != std::string::npos) return &record_;
    if (!dialect_.null_row_fields) continue;
    const std::string_view line =
        std::string_view(record_.raw).substr(0, record_.raw.find_first_of("\r\n"));
    if (line != std::string(*dialect_.null_row_fields - 1, dialect_.delimiter)) continue;
    record_.fields.assign(*dialect_.null_row_fields, std::nullopt);
    return &record_;
  }
  return nullptr;
}

void RecordReader::read_record() {
  record_.line = position().line;
  record_.fields.clear();
  record_.raw.clear();
  record_.fault.reset();
  const auto misquoted = [&] {
    return record_.fault && record_.fault->kind != FaultKind::encoding;
  };

  for (std::size_t parsed = 0; lines_.has_more(); parsed = record_.raw.size()) {
    lines_.append_line(record_.raw, max_record_bytes);
    parse(std::string_view(record_.raw).substr(parsed));
    if (record_.raw.size() > max_record_bytes) {
      return set_fault(FaultKind::lost_place,
                       fmt::format("the row is longer than {} MB; is a quote left open?",
                                   max_record_bytes >> 20));
    }
    if (parser_->quoted == 0 || misquoted()) break;
  }
  if (csv_fini(parser_.get(), take_field, nullptr, this) != 0 && !misquoted()) {
    set_fault(FaultKind::quoting, "a quote opens the field, and none closes it");
  }
  if (misquoted() && position().line > record_.line + 1)
    record_.fault->kind = FaultKind::lost_place;
}

void RecordReader::parse(std::string_view bytes) {
  while (!bytes.empty()) {
    if (bytes.front() == '\0' && parser_->quoted == 0) {
      set_fault(FaultKind::encoding,
                "a NUL byte stands outside quotes; if the file is UTF-16, say so with --encoding");
    }
    const std::size_t size = std::min(bytes.find('\0', 1), bytes.size());
    const std::size_t parsed =
        csv_parse(parser_.get(), bytes.data(), size, take_field, nullptr, this);
    bytes.remove_prefix(parsed);
    if (parsed == size) continue;

    if (csv_error(parser_.get()) != CSV_EPARSE) throw std::bad_alloc();
    const std::string_view field(reinterpret_cast<const char*>(parser_->entry_buf),
                                 parser_->entry_pos);
    if (parser_->quoted != 0) {
      return set_fault(
          FaultKind::quoting,
          fmt::format("text follows the closing quote on line {}; {}", position().line - 1,
                      bytes.front() == ' ' ? "--trim drops spaces around fields"
                                           : "a quote within quotes must be doubled"));
    }
    if (trimmed(field).empty()) {
      return set_fault(
          FaultKind::quoting,
          "a space stands before the opening quote; --trim drops spaces around fields");
    }
    parse_past_quote();
    bytes.remove_prefix(1);
  }
}

/// Within an unquoted field, as in `5" pipe`, a quote can only be data.
void RecordReader::parse_past_quote() {
  csv_set_opts(parser_.get(), CSV_EMPTY_IS_NULL);
  csv_parse(parser_.get(), "\"", 1, take_field, nullptr, this);
  csv_set_opts(parser_.get(), strict_options);
}

/// Keeps the first fault, unless this one also bears on where the record ends.
void RecordReader::set_fault(FaultKind kind, std::string why) {
  if (record_.fault && (kind == FaultKind::encoding || record_.fault->kind == kind)) return;
  record_.fault = {kind, record_.fields.size(), std::move(why)};
}

void RecordReader::take_field(void* bytes, std::size_t size, void* reader) noexcept {
  RecordReader& self = *static_cast<RecordReader*>(reader);
  if (self.record_.fields.size() == max_record_fields) {
    return self.set_fault(FaultKind::lost_place, "the row has too many fields");
  }
  if (bytes == nullptr) return self.record_.fields.push_back(std::nullopt);
  const std::string_view text(static_cast<const char*>(bytes), size);
  if (!is_utf8(text)) {
    self.set_fault(
        FaultKind::encoding,
        excerpt(text) + " is not UTF-8; name the encoding, as in --encoding windows-1252");
  }
  self.record_.fields.emplace_back(text);
}

}  // namespace regiondb::cli
