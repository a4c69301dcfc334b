#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/files/line_reader.h"
#include "cli/files/record.h"

struct csv_parser;

namespace regiondb::cli {

struct Dialect {
  char delimiter = ',';
  /// Spaces around a field, outside its quotes, are padding and not data.
  bool trim = false;
  /// Lines with no data are passed over, unless they are this many fields with nothing in them.
  std::optional<std::size_t> null_row_fields{};
};

/// Cuts a source into records, skipping empty ones. Any number of readers may share it.
class RecordReader {
 public:
  RecordReader(Source& source, Dialect dialect, LineReader::Position start);
  ~RecordReader();

  /// Valid until the next call; null at the end.
  Record* next();
  /// Of the next record.
  [[nodiscard]] LineReader::Position position() const { return lines_.position(); }

 private:
  void read_record();
  void parse(std::string_view bytes);
  void parse_past_quote();
  void set_fault(Record::Fault::Kind kind, std::string why);
  static void take_field(void* bytes, std::size_t size, void* reader) noexcept;

  LineReader lines_;
  Dialect dialect_;
  std::unique_ptr<csv_parser> parser_;
  Record record_;
};

}  // namespace regiondb::cli
