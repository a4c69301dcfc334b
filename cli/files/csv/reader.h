#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/file.h"

struct csv_parser;

namespace regiondb::cli {

struct Dialect {
  char delimiter = ',';
  /// Spaces around a field, outside its quotes, are padding and not data.
  bool trim = false;
  /// Lines with no data are passed over, unless they are this many fields with nothing in them.
  std::optional<std::size_t> null_row_fields{};
};

struct Record {
  struct Fault {
    enum class Kind : std::uint8_t {
      quoting,
      encoding,
      /// There is no telling where the next record starts, so reading cannot go on.
      lost_place,
    };
    Kind kind = Kind::quoting;
    std::size_t field = 0;
    std::string why{};
  };

  /// Where it starts, from 1.
  std::uint64_t line = 0;
  /// An unquoted empty field has no value.
  std::vector<std::optional<std::string>> fields{};
  /// As the file has it.
  std::string raw{};
  std::optional<Fault> fault{};

  [[nodiscard]] bool lost_place() const { return fault && fault->kind == Fault::Kind::lost_place; }
};

/// Cuts a file into records, skipping empty ones. Any number of readers may share the file.
class RecordReader {
 public:
  struct Position {
    std::uint64_t offset = 0;
    std::uint64_t line = 1;
  };

  RecordReader(const File& file, Dialect dialect, Position start);
  ~RecordReader();

  /// Valid until the next call; null at the end.
  Record* next();
  /// Of the next record.
  [[nodiscard]] Position position() const { return position_; }

 private:
  void read_record();
  bool append_line();
  bool fill_block();
  void parse(std::string_view bytes);
  void parse_past_quote();
  void set_fault(Record::Fault::Kind kind, std::string why);
  static void take_field(void* bytes, std::size_t size, void* reader) noexcept;

  const File& file_;
  Dialect dialect_;
  Position position_;
  std::string block_;
  /// The end of `block_`, from `position_` on.
  std::string_view unread_;
  std::unique_ptr<csv_parser> parser_;
  Record record_;
};

}  // namespace regiondb::cli
