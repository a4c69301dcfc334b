#include <gtest/gtest.h>

#include <random>

#include "engine/codec/bytes.h"
#include "engine/codec/key_codec.h"
#include "engine/codec/row_codec.h"
#include "engine/codec/row_header.h"
#include "engine/failure.h"
#include "engine/value/compare.h"
#include "engine/value/text.h"
#include "tests/engine/case_file.h"

namespace regiondb::engine {
namespace {

std::string encode_case(const CaseFields& fields) {
  std::string bytes;
  std::vector<Value> read(1);
  if (fields[0] == "number") {
    put_number(bytes, std::stoull(fields[1]));
    std::string_view in = bytes;
    EXPECT_EQ(std::to_string(take_number(in)), fields[1]);
  } else if (fields[0] == "key") {
    const KeyPart part{case_type(fields[1]),
                       fields[2] == "ASC" ? Direction::ascending : Direction::descending};
    put_key_part(bytes, case_value(fields[3]), part);
    std::string_view in = bytes;
    take_key_part(in, part, read[0]);
    EXPECT_TRUE(compare(read[0], case_value(fields[3])) == 0) << fields[3];
  } else if (fields[0] == "row") {
    const RowCodec codec(
        {{std::stoull(fields[1]), 0, case_type(fields[2]), case_value(fields[3])}});
    codec.pack(std::vector{case_value(fields[4])}, bytes);
    codec.unpack(bytes, read);
    EXPECT_EQ(case_text(read[0]), case_text(case_value(fields[4])));
  } else if (fields[0] == "value") {
    put_value(bytes, case_value(fields[1]));
    std::string_view in = bytes;
    EXPECT_EQ(take_value(in), case_value(fields[1]));
  } else {
    put_fixed(bytes, hash_bytes(fields[1]));
  }
  return to_hex(bytes);
}

std::string decode_case(const CaseFields& fields) {
  const std::string bytes = from_hex(fields.back());
  std::string_view in = bytes;
  if (fields[0] == "bad number") return std::to_string(take_number(in));
  if (fields[0] == "bad value") return case_text(take_value(in));
  std::vector<Value> read(1);
  if (fields[0] == "bad key") {
    take_key_part(in, {case_type(fields[1])}, read[0]);
  } else {
    RowCodec({{1, 0, case_type(fields[1]), {}}}).unpack(in, read);
  }
  return read[0].to_string();
}

TEST(Codecs, KeepTheStoredFormat) {
  run_case_file("encodings.txt", [](const CaseFields& fields) {
    return fields[0].starts_with("bad") ? decode_case(fields) : encode_case(fields);
  });
}

TEST(Codecs, EndAPrefix) {
  EXPECT_EQ(prefix_end("ab"), "ac");
  EXPECT_EQ(prefix_end("a\x7f\xff\xff"), "a\x80");
  EXPECT_EQ(prefix_end("\xff\xff"), "");
  EXPECT_EQ(prefix_end(""), "");
}

TEST(Codecs, PutATimeAndDynamicColumnsBeforeTheFields) {
  const RowCodec codec({{1, 0, Type::bigint(), {}}, {2, 1, Type::varchar(), {}}});
  std::string packed;
  codec.pack(std::vector<Value>{7, "ab"}, packed);
  set_time(packed, Timestamp(std::chrono::seconds(1)));
  EXPECT_EQ(to_hex(packed), "0100000000000f4240050e0b026162");

  const std::string dynamic =
      pack_dynamic({{"b", Type::boolean(), true}, {"A", Type::date(), nullptr}});
  RowParts parts(packed);
  parts.dynamic = dynamic;
  std::vector<Value> row(2);
  codec.unpack(parts.packed(), row);
  EXPECT_EQ(row, (std::vector<Value>{7, "ab"}));
  EXPECT_EQ(unpack_dynamic(dynamic).size(), 1);
  EXPECT_THROW(RowParts("\x04"), Exception);
}

TEST(Codecs, ReadRowsAcrossColumnChanges) {
  const RowCodec before({{1, 0, Type::varchar(), {}},
                         {2, 1, Type::float64(), {}},
                         {3, 2, Type::bigint(), {}},
                         {4, 3, Type::varchar(), {}},
                         {5, 4, Type::boolean(), true},
                         {6, 5, Type::bigint(), {}}});
  std::string packed;
  before.pack(std::vector<Value>{"dropped", 1.5, 300, "kept", nullptr, 9}, packed);

  const RowCodec after({{4, 2, Type::varchar(), {}},
                        {5, 1, Type::boolean(), true},
                        {7, 0, Type::varchar(), "added"}});
  std::vector<Value> row = {1, 2, 3};
  after.unpack(packed, row);
  EXPECT_EQ(row, (std::vector<Value>{"added", nullptr, "kept"}));
  after.unpack("", row);
  EXPECT_EQ(row, (std::vector<Value>{"added", true, nullptr}));

  row = {1, 2, 3};
  after.unpack(packed, row, std::vector<std::uint8_t>{0, 1, 0});
  EXPECT_EQ(row, (std::vector<Value>{1, nullptr, 3}));
}

TEST(Codecs, DecodeIntoTheMemoryThatAValueHas) {
  std::vector<Value> row = {std::string(100, 'x')};
  const void* const memory = row[0].as<std::string>().data();
  const Value text = std::string(50, 'y');
  const RowCodec codec({{1, 0, Type::varchar(), {}}});
  const KeyPart part{Type::varchar(), Direction::descending};
  std::string packed;
  std::string key;
  codec.pack({&text, 1}, packed);
  put_key_part(key, text, part);

  codec.unpack(packed, row);
  std::string_view in = key;
  take_key_part(in, part, row[0]);
  EXPECT_EQ(row[0], text);
  EXPECT_EQ(row[0].as<std::string>().data(), memory);
}

/// Whatever `take` accepts, `put` must write again byte for byte. Returns whether it accepted.
bool rewrites_exactly(std::string_view bytes, const std::function<Value(std::string_view&)>& take,
                      const std::function<void(std::string&, const Value&)>& put) {
  std::string_view in = bytes;
  const Result<Value> value = guarded([&] { return take(in); });
  if (!value.ok()) {
    EXPECT_EQ(value.error().code, ErrorCode::corruption) << to_hex(bytes);
    return false;
  }
  std::string again;
  put(again, value.value());
  EXPECT_EQ(to_hex(again.append(in)), to_hex(bytes));
  return true;
}

TEST(Codecs, ReadAnIntegerAlikeWhateverTheValueHeld) {
  std::mt19937_64 random(1);
  int accepted = 0;
  for (int round = 0; round < 10'000; ++round) {
    const KeyPart part{random() % 2 == 0 ? Type::bigint() : Type::integer(),
                       static_cast<Direction>(random() % 2)};
    std::string bytes;
    put_key_part(bytes, static_cast<std::int64_t>(random()) >> random() % 64, part);
    if (round % 4 == 1) bytes.front() = static_cast<char>(bytes.front() + random() % 3 - 1);
    if (round % 4 == 2) bytes[1 % bytes.size()] = "\x00\x7f\x80\xff"[random() % 4];
    if (round % 4 != 0) bytes.resize(bytes.size() + random() % 3 - 1);
    const auto read_into = [&](Value value) {
      std::string_view in = bytes;
      const Result<void> read = guarded([&] { take_key_part(in, part, value); });
      return read.ok() ? value.to_string() + " before " + to_hex(in) : "refused";
    };
    ASSERT_EQ(read_into(7), read_into(nullptr)) << to_hex(bytes);
    accepted += read_into(7) == "refused" ? 0 : 1;
  }
  EXPECT_GT(accepted, 4000);
  EXPECT_LT(accepted, 9000);
}

TEST(Codecs, AcceptOnlyWhatTheyWrite) {
  std::mt19937 random(1);
  const std::string likely = from_hex("000102030405060708097e7f8081828890fcfdfeff");
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes(random() % 20, '\0');
    for (char& byte : bytes) {
      byte = random() % 4 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
    }
    const KeyPart part{{static_cast<Type::Kind>(random() % 10)},
                       static_cast<Direction>(random() % 2)};
    const auto take = [&](std::string_view& in) {
      Value value;
      take_key_part(in, part, value);
      return value;
    };
    const auto put = [&](std::string& out, const Value& value) { put_key_part(out, value, part); };
    accepted += rewrites_exactly(bytes, take, put) ? 1 : 0;
    accepted += rewrites_exactly(bytes, take_value, put_value) ? 1 : 0;

    std::vector<Value> row(1);
    const RowCodec codec({{1, 0, part.type, {}}});
    const auto unpacked = guarded([&] { codec.unpack('\0' + bytes, row); });
    EXPECT_TRUE(unpacked.ok() || unpacked.error().code == ErrorCode::corruption);
  }
  EXPECT_GT(accepted, 2000);
}

}  // namespace
}  // namespace regiondb::engine
