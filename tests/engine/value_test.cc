#include <gtest/gtest.h>

#include <sstream>
#include <utility>

#include "engine/failure.h"
#include "engine/names.h"
#include "engine/value/arithmetic.h"
#include "engine/value/calendar.h"
#include "engine/value/compare.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"
#include "engine/value/words.h"
#include "regiondb/limits.h"
#include "regiondb/row.h"
#include "tests/engine/case_file.h"

namespace regiondb::engine {
namespace {

TEST(Values, Convert) {
  run_case_file("conversions.txt", [](const CaseFields& fields) {
    if (fields[0] == "sql") return case_value(fields[1]).to_sql();
    const Type type = case_type(fields[1]);
    if (fields[0] == "parse") return case_text(Value::parse(fields[2], type).value());
    Value value = case_value(fields[2]);
    if (fields[0] == "cast") return case_text(cast_as(value, type));
    assign_as(value, type);
    return case_text(value);
  });
}

TEST(Values, Calculate) {
  run_case_file("arithmetic.txt", [](const CaseFields& fields) {
    const Value left = case_value(fields[1]);
    if (fields[0] == "negate") return case_text(negate(left));
    if (fields[0] == "round") return case_text(round_to(left, std::stoll(fields[2])));
    const auto operation = static_cast<Arithmetic>(std::string_view("+-*/%").find(fields[0]));
    const Value right = case_value(fields[2]);
    const Value result = calculate(operation, left, right);
    const Type type = result_type(operation, type_of(left), type_of(right));
    EXPECT_EQ(result.is<Decimal>() ? toward_scale(result.as<Decimal>(), type.scale)
                                   : cast_as(result, type),
              result);
    return case_text(result);
  });
}

TEST(Decimals, CalculateAsSqlDoes) {
  const Decimal price{1999, 2};
  EXPECT_EQ((price * Decimal{3} + Decimal{5, 1}), (Decimal{6047, 2}));
  EXPECT_EQ(price - Decimal{20}, (Decimal{-1, 2}));
  EXPECT_EQ(-price, (Decimal{-1999, 2}));
  EXPECT_EQ(Value(Decimal{2} / Decimal{3}).to_string(), "0.666666666667");
  EXPECT_EQ(failure_of([&] { return price / Decimal{}; }), "!out_of_range");
  EXPECT_EQ(failure_of([] { return Decimal{power_of_ten(37)} * Decimal{10}; }), "!out_of_range");
  EXPECT_EQ(failure_of([&] { return price * Decimal{1, 39}; }), "!out_of_range");
}

TEST(Decimals, AreOrderedByValueAndEqualBySpelling) {
  EXPECT_TRUE((Decimal{1999, 2} < Decimal{20}));
  EXPECT_TRUE((Decimal{-1, 38} > Decimal{-power_of_ten(37)}));
  EXPECT_TRUE(std::is_eq(Decimal{10, 1} <=> Decimal{100, 2}));
  EXPECT_NE((Decimal{10, 1}), (Decimal{100, 2}));
}

namespace own_operators {
Decimal operator+(Decimal a, Decimal b) { return {a.unscaled + b.unscaled, a.scale}; }

TEST(Decimals, LeaveAProgramItsOwnOperators) {
  EXPECT_EQ((Decimal{1, 1} + Decimal{1, 2}), (Decimal{2, 1}));
}
}  // namespace own_operators

TEST(Values, Compare) {
  run_case_file("comparisons.txt", [](const CaseFields& fields) -> std::string {
    const Value right = case_value(fields[2]);
    if (fields[0] == "compare") {
      const Value left = case_value(fields[1]);
      const std::weak_ordering order = compare(left, right);
      EXPECT_TRUE(comparable(type_of(left), type_of(right)));
      EXPECT_TRUE(compare(right, left) == (0 <=> order));
      return order < 0 ? "<" : order > 0 ? ">" : "=";
    }
    const auto nearest = (fields[0].starts_with('>') ? least_above : greatest_below)(
        right, fields[0].ends_with('='), case_type(fields[1]));
    return nearest ? case_text(*nearest) : "none";
  });
  EXPECT_FALSE(comparable(Type::date(), Type::bigint()));
  EXPECT_FALSE(comparable(Type::varchar(), Type::varbinary()));
}

TEST(Values, ThatNoTypeHoldsAreRefused) {
  const std::vector<std::pair<Value, Type>> cases = {
      {Decimal{power_of_ten(38), 0}, Type::decimal(38, 0)},
      {last_date + std::chrono::days{1}, Type::date()},
      {Date::max(), Type::timestamp()},
      {Date::min(), Type::date()},
      {Timestamp::max(), Type::timestamp()},
      {"\xff", Type::varchar()}};
  for (auto refused : cases) {
    EXPECT_EQ(failure_of([&] { assign_as(refused.first, refused.second); }), "!out_of_range");
  }
  EXPECT_EQ(failure_of([] { type_of(Decimal{1, 200}); }), "!out_of_range");
  EXPECT_EQ(failure_of([] { calculate(Arithmetic::add, Decimal{1, 200}, 1); }), "!out_of_range");
  for (const Type type : {Type{}, Type::decimal(0, 0), Type{Type::Kind::date, 3}}) {
    EXPECT_EQ(failure_of([&] { check_type(type); }), "!invalid_argument");
  }
}

TEST(Values, ErrorsQuoteTheValue) {
  EXPECT_EQ(Value::parse("1x", Type::integer()).error().message, "'1x' is not a valid INTEGER");
  EXPECT_EQ(Value::parse("a\xff", Type::varchar()).error().message,
            "the text X'61ff' is not UTF-8");
  EXPECT_EQ(Value::parse(std::string(9999, 'a'), Type::varchar(5)).error().message,
            "'" + std::string(60, 'a') + "'... (9999 bytes) does not fit VARCHAR(5)");
  EXPECT_EQ(guarded([] { return Value(7).as<double>(); }).error().message,
            "7 is of type BIGINT, not of the type asked for");
  EXPECT_EQ((Error{ErrorCode::syntax, "oops", 2, 15}.to_string()), "oops (line 2, column 15)");
  EXPECT_EQ((std::ostringstream() << Value(Decimal{-5, 2})).str(), "-0.05");
}

TEST(Text, IsCheckedAsUtf8) {
  for (const char* text : {"", "plain ascii, over eight bytes", "é中😀", "\xf4\x8f\xbf\xbf"}) {
    EXPECT_TRUE(is_utf8(text)) << text;
  }
  for (const char* text :
       {"\x80", "1234567\xc3", "12345678\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(text)) << to_hex(text);
  }
}

TEST(Text, IsCountedInCodePoints) {
  EXPECT_EQ(character_count("aé中😀"), 4U);
  EXPECT_EQ(characters("aé中😀", 1, 2), "é中");
  EXPECT_EQ(characters("aé中😀", 3, SIZE_MAX), "😀");
  EXPECT_EQ(characters("aé中😀", 9, 1), "");
  EXPECT_EQ(characters("abc", 1, 0), "");
}

TEST(Text, ChangesCaseInAnyScript) {
  EXPECT_EQ(to_upper("az@[`{"), "AZ@[`{");
  EXPECT_EQ(to_lower("AZ@[`{"), "az@[`{");
  EXPECT_EQ(to_upper("straße i"), "STRASSE I");
  EXPECT_EQ(to_lower("ΟΔΟΣ I"), "οδος i");
  EXPECT_EQ(fold_case("Straße"), "strasse");
}

TEST(Words, FollowIcuBreaks) {
  std::vector<std::string> words = {"kept"};
  for (const char* text : {"Apple, Inc. -- it's 3.5 STRAẞE", "", " !? ", "北京大学"}) {
    append_words(text, words);
  }
  EXPECT_EQ(words, (std::vector<std::string>{"kept", "apple", "inc", "it", "s", "it's", "3", "5",
                                             "3.5", "strasse", "北京", "大学"}));
}

TEST(Words, MatchWhenAllTermsDo) {
  std::vector<std::string> words;
  append_words("1 Infinite Loop, Cupertino 北京大学", words);
  const std::vector<std::pair<std::string, bool>> queries = {
      {"LOOP infinite", true}, {"cuper*", true},      {"cuper", false}, {"cuper *", false},
      {"大学", true},          {"loop paris", false}, {"*", false},     {"龍*", false}};
  for (const auto& [query, expected] : queries) {
    EXPECT_EQ(has_all_terms(words, search_terms(query)), expected) << query;
    std::string long_query;
    for (int i = 0; i < 20; ++i) long_query.append(query).append(" ");
    EXPECT_EQ(has_all_terms(words, search_terms(long_query)), expected) << long_query;
  }
}

TEST(Names, IgnoreCaseAsTheirFoldedSpellingsDo) {
  const std::vector<std::string> names = {"id",     "ID", "id2",    "",  "größe",
                                          "GRÖSSE", "k",  "\u212a", "@", "`"};
  int matches = 0;
  for (const std::string& a : names) {
    for (const std::string& b : names) {
      EXPECT_EQ(same_name(a, b), folded_name(a) == folded_name(b)) << a << " " << b;
      matches += a < b && same_name(a, b) ? 1 : 0;
    }
  }
  EXPECT_EQ(matches, 3);
}

TEST(Names, AreChecked) {
  std::string name(limits::name_bytes, 'n');
  check_name("table", name);
  EXPECT_EQ(failure_of([&] { check_name("table", name + "n"); }), "!limit_exceeded");
  EXPECT_EQ(failure_of([] { check_name("table", ""); }), "!invalid_argument");
  EXPECT_EQ(failure_of([] { check_name("table", "\xff"); }), "!invalid_argument");
}

TEST(Names, AreSuggestedAfterOneSlip) {
  const std::vector<std::string> known = {"a", "Test"};
  for (const char* slip : {"TSET", "tst", "tests", "best", "tést"}) {
    EXPECT_EQ(suggestion(slip, known), "; did you mean Test?") << slip;
  }
  for (const char* other : {"b", "toast", "other"})
    EXPECT_EQ(suggestion(other, known), "") << other;
}

TEST(Names, FindColumnsAndIndexes) {
  const Schema schema{{.columns = {{"id"}, {"City"}}}, {{.spec = {.name = "by_city"}}}};
  EXPECT_EQ(schema.table.find_column("CITY"), 1U);
  EXPECT_FALSE(schema.table.find_column("town"));
  EXPECT_EQ(schema.find_index("BY_CITY"), schema.indexes.data());
  EXPECT_EQ(schema.find_index("by_town"), nullptr);

  Row row(std::make_shared<const std::vector<Column>>(schema.table.columns));
  row["city"] = "Oslo";
  EXPECT_EQ(row.values()[1], Value("Oslo"));
  EXPECT_EQ(guarded([&] { return row["ctiy"]; }).error().message,
            "the row has no column named ctiy; did you mean City?");
  EXPECT_EQ(failure_of([] { Row()["id"]; }), "!not_found");
}

TEST(Rows, GiveColumnsByPosition) {
  Row row(std::make_shared<const std::vector<Column>>(std::vector<Column>{{"id"}, {"city"}}));
  row[0] = 7;
  row[std::uint8_t{1}] = "Oslo";
  EXPECT_EQ(row["id"], Value(7));
  EXPECT_EQ(std::as_const(row)[0], Value(7));
  EXPECT_EQ(row[0UL], Value(7));
  EXPECT_EQ(row[1LL], Value("Oslo"));
  EXPECT_EQ(guarded([&] { return row[-1]; }).error().message,
            "the row has no column at position -1: it has 2, from 0");
  EXPECT_EQ(failure_of([&] { row[2]; }), "!not_found");
  EXPECT_EQ(failure_of([&] { row[std::uint64_t{1} << 63]; }), "!not_found");
  EXPECT_EQ(failure_of([] { Row(nullptr)[0]; }), "!not_found");
}

template <typename Part>
concept MadeOfZero = requires { Part(0); } || requires { Part(0, Direction::descending); } ||
                     requires { std::vector<Part>{0}; } || requires { Part(nullptr); };
template <typename Subscripted>
concept TakesNullName = requires(Subscripted row) { row[nullptr]; };

TEST(Names, AreNeverNullPointers) {
  EXPECT_FALSE(MadeOfZero<KeyColumn>);
  EXPECT_FALSE(MadeOfZero<IndexKey>);
  EXPECT_FALSE(TakesNullName<Row>);
  EXPECT_FALSE(TakesNullName<const Row>);
  EXPECT_EQ(Key{0}, Key{std::int64_t{0}});
  EXPECT_TRUE(Value(static_cast<const char*>(nullptr)).is_null());
}

}  // namespace
}  // namespace regiondb::engine
