#include "cli/files/source.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <memory>

#include "cli/failure.h"
#include "cli/files/gzip.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

File copied(File& input) {
  File copy = File::temporary();
  for (std::string block; !(block = input.read()).empty();) copy.write(block);
  return copy;
}

/// Null for UTF-8.
std::shared_ptr<UConverter> converter_from(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const std::shared_ptr<UConverter> converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  if (U_FAILURE(status) != 0) {
    fail_usage("no encoding named '{}'; try utf-16, windows-1252 or shift_jis", encoding);
  }
  ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return ucnv_getType(converter.get()) == UCNV_UTF8 ? nullptr : converter;
}

/// Blocks of another encoding as blocks of UTF-8.
struct Decoder {
  std::string operator()() {
    std::string text;
    while (text.empty() && !ended) {
      const std::string block = bytes();
      ended = block.empty();
      // No encoding makes more than two units of a byte; a few may be left from the last block.
      std::u16string units(2 * block.size() + 64, 0);
      const char* from = block.data();
      char16_t* to = units.data();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_toUnicode(converter.get(), &to, units.data() + units.size(), &from,
                     block.data() + block.size(), nullptr, static_cast<UBool>(ended), &status);
      icu::UnicodeString(units.data(), static_cast<int>(to - units.data())).toUTF8String(text);
      line += std::ranges::count(text, '\n');
      if (U_FAILURE(status) != 0) {
        fail(ErrorCode::invalid_argument, "{}, line {}: the text is not {}; check --encoding",
             file_name, line, encoding);
      }
    }
    return text;
  }

  Blocks bytes;
  std::shared_ptr<UConverter> converter;
  std::string file_name;
  std::string encoding;
  std::uint64_t line = 1;
  bool ended = false;
};

}  // namespace

Source::Source(File input, const std::optional<std::string>& encoding)
    : name_(input.name()), input_(std::move(input)) {
  const std::shared_ptr<UConverter> converter = converter_from(encoding.value_or("UTF-8"));
  if (!input_.rereadable()) input_ = copied(input_);
  input_bytes_ = input_.size_bytes();

  const bool packed = starts_as_gzip(input_.read_at(0));
  if (packed || converter) {
    copy_ = File::temporary();
    rest_ = [this] {
      std::string block = input_.read_at(taken_bytes_);
      taken_bytes_ += block.size();
      return block;
    };
  }
  if (packed) rest_ = unpacked(std::move(rest_), name_);
  if (converter) rest_ = Decoder{std::move(rest_), converter, name_, *encoding};

  const std::string first = read_at(0);
  if (starts_as_utf16(first))
    fail(ErrorCode::invalid_argument, "{} is UTF-16; give --encoding utf-16", name_);
  if (first.starts_with(byte_order_mark)) start_ = byte_order_mark.size();
}

std::string Source::read_at(std::uint64_t offset) {
  while (rest_ && copied_bytes_ <= offset) {
    const std::string block = rest_();
    if (block.empty()) rest_ = nullptr;
    copy_->write(block);
    copied_bytes_ += block.size();
  }
  return (copy_ ? *copy_ : input_).read_at(offset);
}

double Source::share_before(std::uint64_t offset) const {
  const double taken_for_each =
      copy_ ? static_cast<double>(taken_bytes_) / static_cast<double>(copied_bytes_) : 1;
  return static_cast<double>(offset) * taken_for_each / static_cast<double>(input_bytes_);
}

}  // namespace regiondb::cli
