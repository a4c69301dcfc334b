// The input is a byte that picks a type and a direction, and then key parts of that kind.

#include <optional>
#include <string>

#include "engine/codec/bytes.h"
#include "engine/codec/key_codec.h"
#include "engine/value/compare.h"
#include "tests/fuzz/fuzzer.h"

void regiondb::fuzz::run(std::string_view input) {
  if (input.empty()) return;
  const std::uint8_t choice = engine::take_byte(input);
  const bool descending = choice % 2 == 1;
  const engine::KeyPart part{column_types.at(choice / 2 % column_types.size()),
                             descending ? Direction::descending : Direction::ascending};

  std::optional<Value> previous;
  std::string_view previous_bytes;
  for (Value value; !input.empty(); previous = value) {
    const std::string_view start = input;
    std::string_view skipped = input;
    const bool skips = accepted(ErrorCode::corruption, [&] { skip_key_part(skipped, part); });
    if (!accepted(ErrorCode::corruption, [&] { take_key_part(input, part, value); })) return;
    require(skips && skipped == input, "skipping a part ends where decoding it does");

    const std::string_view bytes = start.substr(0, start.size() - input.size());
    std::string again;
    put_key_part(again, value, part);
    require(again == bytes, "a value has one encoding");
    if (previous) {
      const auto order = descending ? bytes <=> previous_bytes : previous_bytes <=> bytes;
      require(engine::compare(*previous, value) == order, "bytes sort as their values do");
    }
    previous_bytes = bytes;
  }
}
