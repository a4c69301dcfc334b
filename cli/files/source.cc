#include "cli/files/source.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

File copied(File& input) {
  File copy = File::temporary();
  for (std::string block; !(block = input.read()).empty();) copy.write(block);
  return copy;
}

File decoded(File& input, UConverter* converter, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  File copy = File::temporary();
  std::uint64_t line = 1;
  std::u16string units;
  for (bool last = false; !last;) {
    const std::string block = input.read();
    last = block.empty();
    // No encoding makes more than two units of a byte; a few bytes may be left from the last block.
    units.resize(2 * block.size() + 64);
    const char* from = block.data();
    char16_t* to = units.data();
    ucnv_toUnicode(converter, &to, units.data() + units.size(), &from, block.data() + block.size(),
                   nullptr, static_cast<UBool>(last), &status);
    std::string text;
    icu::UnicodeString(units.data(), static_cast<int>(to - units.data())).toUTF8String(text);
    line += std::ranges::count(text, '\n');
    if (U_FAILURE(status) != 0) {
      fail(ErrorCode::invalid_argument, "{}, line {}: the text is not {}; check --encoding",
           input.name(), line, encoding);
    }
    copy.write(text);
  }
  return copy;
}

}  // namespace

File as_rereadable_utf8(File input, const std::optional<std::string>& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(
      ucnv_open(encoding.value_or("UTF-8").c_str(), &status));
  if (U_FAILURE(status) != 0) {
    fail_usage("no encoding named '{}'; try utf-16, windows-1252 or shift_jis", *encoding);
  }
  if (ucnv_getType(converter.getAlias()) != UCNV_UTF8) {
    return decoded(input, converter.getAlias(), *encoding);
  }
  return input.rereadable() ? std::move(input) : copied(input);
}

}  // namespace regiondb::cli
