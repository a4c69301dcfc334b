#include <boost/multiprecision/cpp_int.hpp>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/codec/key_codec.h"
#include "engine/codec/row_codec.h"
#include "engine/failure.h"
#include "engine/value/arithmetic.h"
#include "engine/value/calendar.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {
namespace {

void check_property(const std::function<void()>& property) {
  // RapidCheck takes its settings only from the environment, where a longer run can give others.
  setenv("RC_PARAMS", "seed=1 max_success=3000 verbose_progress=0", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

std::uint64_t draw_bits() { return *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()); }
int draw_below(int limit) { return static_cast<int>(draw_bits() % limit); }

template <typename T>
T draw_one_of(std::initializer_list<T> choices) {
  return choices.begin()[draw_below(static_cast<int>(choices.size()))];
}

/// Often tiny, at an end of the range, or beside a power of two, where encodings change length.
Int128 draw_integer(Int128 least, Int128 most) {
  const auto any = static_cast<Int128>((UInt128{draw_bits()} << 64 | draw_bits()) >> 2) % most;
  const Int128 power = Int128{1} << draw_below(draw_one_of({8, 64, 126}));
  const Int128 sign = draw_one_of({-1, 1});
  const auto centre =
      draw_one_of<Int128>({0, least, most, sign * any, sign * power, sign * (any % power)});
  return std::clamp(centre + draw_below(3) - 1, least, most);
}

std::string draw_string(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (int count = draw_below(4); count > 0; --count) text += draw_one_of(pieces);
  return text;
}

Type draw_decimal_type() {
  const auto precision = draw_one_of<std::uint8_t>({1, 8, 18, 19, 37, 38});
  return Type::decimal(precision, static_cast<std::uint8_t>(draw_below(precision + 1)));
}

Type draw_number_type() {
  return draw_one_of({Type::integer(), Type::bigint(), Type::float64(), draw_decimal_type()});
}

Type draw_type() {
  if (draw_below(2) == 0) return draw_number_type();
  return draw_one_of(
      {Type::boolean(), Type::date(), Type::timestamp(), Type::varchar(), Type::varbinary()});
}

template <typename Time>
Time draw_time(Time first, Time last) {
  return Time(typename Time::duration(static_cast<std::int64_t>(
      draw_integer(first.time_since_epoch().count(), last.time_since_epoch().count()))));
}

Value draw_value(Type type) {
  using Limits = std::numeric_limits<double>;
  constexpr std::string_view zero("\0", 1);
  switch (type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::boolean:
      return draw_below(2) == 0;
    case Type::Kind::integer:
      return static_cast<std::int64_t>(draw_integer(INT32_MIN, INT32_MAX));
    case Type::Kind::bigint:
      return static_cast<std::int64_t>(draw_integer(INT64_MIN, INT64_MAX));
    case Type::Kind::float64:
      return std::copysign(
          draw_one_of({0.0, Limits::denorm_min(), Limits::max(), Limits::infinity(),
                       Limits::quiet_NaN(), std::bit_cast<double>(draw_bits()),
                       draw_below(1000) / 100.0, static_cast<double>(draw_integer(0, INT64_MAX))}),
          draw_one_of({-1.0, 1.0}));
    case Type::Kind::decimal: {
      const Int128 most = power_of_ten(type.precision) - 1;
      return Decimal{draw_integer(-most, most), type.scale};
    }
    case Type::Kind::date:
      return draw_time(first_date, last_date);
    case Type::Kind::timestamp:
      return draw_time(first_timestamp, last_timestamp);
    case Type::Kind::varchar:
      return draw_string({zero, "\x01", "\x02", "a", "é"});
    case Type::Kind::varbinary:
      return Bytes{draw_string({zero, "\x01", "\x02", "\xfe", "\xff"})};
  }
  return {};
}

Value draw_nullable(Type type) { return draw_below(8) == 0 ? Value() : draw_value(type); }

/// Unlike `==`, this tells -0.0 from 0.0, and NaN is itself.
bool identical(const Value& a, const Value& b) { return a.to_sql() == b.to_sql(); }

TEST(Properties, KeyOrderIsValueOrder) {
  check_property([] {
    std::string left_key;
    std::string right_key;
    std::weak_ordering order = std::weak_ordering::equivalent;
    for (int parts = 1 + draw_below(3); parts > 0; --parts) {
      const KeyPart part{draw_type(), draw_one_of({Direction::ascending, Direction::descending})};
      const Value left = draw_nullable(part.type);
      const Value right = parts > 1 && draw_below(2) == 0 ? left : draw_nullable(part.type);
      RC_LOG() << part.type.to_sql() << ": " << left << ", " << right << "\n";
      put_key_part(left_key, left, part);
      put_key_part(right_key, right, part);
      if (order == 0) {
        order =
            part.direction == Direction::ascending ? compare(left, right) : compare(right, left);
      }
    }
    RC_ASSERT(((left_key <=> right_key) == order));
    RC_ASSERT(left_key.starts_with(right_key) == (order == 0));
  });
}

TEST(Properties, KeyPartsReadBack) {
  check_property([] {
    const KeyPart part{draw_type(), draw_one_of({Direction::ascending, Direction::descending})};
    const Value value = draw_nullable(part.type);
    std::string key;
    put_key_part(key, value, part);
    RC_ASSERT(!key.starts_with('\0') && !key.starts_with('\xff'));
    key += "rest";
    std::string_view taken = key;
    std::string_view skipped = key;
    Value read = draw_nullable(draw_type());
    take_key_part(taken, part, read);
    skip_key_part(skipped, part);
    RC_ASSERT((taken == "rest" && skipped == "rest"));
    RC_ASSERT((value.is<double>() ? compare(read, value) == 0 : read == value));
  });
}

TEST(Properties, NumbersAndEscapedStringsKeepTheirOrder) {
  check_property([] {
    const auto draw_record = [] {
      const std::pair fields(
          static_cast<std::uint64_t>(draw_integer(0, UINT64_MAX)) >> draw_one_of({0, 52, 63}),
          draw_value(Type::varbinary()).as<Bytes>().data);
      std::string bytes;
      put_number(bytes, fields.first);
      put_escaped(bytes, fields.second);
      std::string_view in = bytes;
      RC_ASSERT(
          (take_number(in) == fields.first && take_escaped(in) == fields.second && in.empty()));
      return std::pair(fields, bytes);
    };
    const auto a = draw_record();
    const auto b = draw_record();
    RC_ASSERT(((a.first <=> b.first) == (a.second <=> b.second)));
  });
}

TEST(Properties, RowsReadBack) {
  check_property([] {
    std::vector<RowCodec::Slot> slots;
    std::vector<Value> row;
    for (std::uint64_t id = draw_below(2); id < 100; id += 1 + draw_below(60)) {
      const Type type = draw_type();
      slots.push_back({id, row.size(), type, draw_below(2) == 0 ? Value() : draw_value(type)});
      row.push_back(draw_nullable(type));
    }
    const RowCodec codec(slots);
    std::string packed;
    codec.pack(row, packed);
    std::vector<Value> read(row.size(), "stale");
    codec.unpack(packed, read);
    RC_ASSERT(std::ranges::equal(read, row, identical));
  });
}

TEST(Properties, ValuesReadBackFromBytesAndFromText) {
  check_property([] {
    const Type type = draw_type();
    const Value value = draw_value(type);
    RC_LOG() << value;
    std::string bytes;
    put_type(bytes, type);
    put_value(bytes, value);
    std::string_view in = bytes;
    RC_ASSERT((take_type(in) == type && identical(take_value(in), value) && in.empty()));
    RC_ASSERT(identical(Value::parse(value.to_string(), type).value(), value));
  });
}

TEST(Properties, DecimalsBecomeTheNearestDouble) {
  check_property([] {
    const Value decimal = draw_value(draw_decimal_type());
    RC_ASSERT(to_double(decimal) == std::stod(decimal.to_string()));
  });
}

using Unbounded = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                boost::multiprecision::et_off>;

Unbounded ten_to(int exponent) { return pow(Unbounded(10), static_cast<unsigned>(exponent)); }

/// A numerator, and a denominator that is positive.
std::pair<Unbounded, Unbounded> exact_result(Arithmetic operation, Decimal left, Decimal right) {
  const Unbounded one = ten_to(38);
  const Unbounded a = ten_to(38 - left.scale) * left.unscaled;
  const Unbounded b = ten_to(38 - right.scale) * right.unscaled;
  if (operation == Arithmetic::add) return {a + b, one};
  if (operation == Arithmetic::subtract) return {a - b, one};
  if (operation == Arithmetic::multiply) return {a * b, one * one};
  if (operation == Arithmetic::divide) return {a * b.sign(), abs(b)};
  return {a % b, one};
}

TEST(Properties, DecimalArithmeticRoundsTheExactResult) {
  check_property([] {
    const Decimal left = draw_value(draw_decimal_type()).as<Decimal>();
    const Decimal right = draw_value(draw_decimal_type()).as<Decimal>();
    const auto operation = static_cast<Arithmetic>(draw_below(5));
    RC_PRE(right.unscaled != 0);
    RC_LOG() << Value(left) << ", " << Value(right) << ", " << static_cast<int>(operation);
    const auto exact = exact_result(operation, left, right);
    const auto cut = [&](int scale) { return abs(exact.first) * ten_to(scale) / exact.second; };
    const auto rounded = [&](int scale) { return (cut(scale + 1) + 5) / 10; };

    const int usual = result_type(operation, type_of(left), type_of(right)).scale;
    int scale = usual;
    if (cut(scale) < ten_to(11)) {
      while (scale < 38 && cut(scale) < ten_to(19)) ++scale;
    }
    while (scale >= 0 && rounded(scale) >= ten_to(38)) --scale;
    const auto outcome = guarded([&] { return calculate(operation, left, right).as<Decimal>(); });
    RC_ASSERT(outcome.ok() == (scale >= 0 && (exact.first == 0 || rounded(scale) != 0)));
    if (!outcome.ok()) return;

    const Decimal result = outcome.value();
    RC_ASSERT((ten_to(scale) * result.unscaled ==
               ten_to(result.scale) * rounded(scale) * exact.first.sign()));
    RC_ASSERT((result.scale <= usual || result.unscaled % 10 != 0));
    RC_ASSERT((result.scale >= usual || !fits_digits(result.unscaled, 37)));
    RC_ASSERT((result.scale <= usual || may_round(operation, type_of(left), type_of(right))));
  });
}

TEST(Properties, BoundsAmongAllDecimalsAreTheNearestOfAnyScale) {
  check_property([] {
    const Value bound = draw_value(draw_number_type());
    const bool inclusive = draw_below(2) == 0;
    const Type type = Type::decimal(38, static_cast<std::uint8_t>(draw_below(39)));
    RC_LOG() << type.to_sql() << ", " << bound.to_sql();
    const auto is_above = [&](const Value& x) {
      return inclusive ? compare(x, bound) >= 0 : compare(x, bound) > 0;
    };
    const auto least = least_above(bound, inclusive, any_decimal);
    const auto greatest = greatest_below(bound, !inclusive, any_decimal);
    RC_ASSERT((!least || is_above(*least)));
    RC_ASSERT((!greatest || !is_above(*greatest)));
    if (const auto other = least_above(bound, inclusive, type)) {
      RC_ASSERT((least && compare(*least, *other) <= 0));
    }
    if (const auto other = greatest_below(bound, !inclusive, type)) {
      RC_ASSERT((greatest && compare(*greatest, *other) >= 0));
    }
  });
}

TEST(Properties, BoundsSelectWhatCompareSelects) {
  check_property([] {
    const bool times = draw_below(4) == 0;
    const auto draw_like = [&] {
      return times ? draw_one_of({Type::date(), Type::timestamp()}) : draw_number_type();
    };
    const Type type = draw_like();
    const Value bound = draw_value(draw_like());
    const bool inclusive = draw_below(2) == 0;
    RC_LOG() << type.to_sql() << ", " << bound.to_sql();
    const auto least = least_above(bound, inclusive, type);
    const auto greatest = greatest_below(bound, !inclusive, type);

    // The two are neighbours, on either side of the bound.
    if (least) RC_ASSERT((greatest_below(*least, false, type).has_value() == greatest.has_value()));
    if (least && greatest) RC_ASSERT((compare(*least_above(*greatest, false, type), *least) == 0));
    for (const auto& value : {least, greatest, std::optional(draw_value(type))}) {
      if (!value) continue;
      const bool above = inclusive ? compare(*value, bound) >= 0 : compare(*value, bound) > 0;
      RC_ASSERT(identical(cast_as(*value, type), *value));
      RC_ASSERT(above == (least && compare(*value, *least) >= 0));
      RC_ASSERT(above != (greatest && compare(*value, *greatest) <= 0));
    }
  });
}

}  // namespace
}  // namespace regiondb::engine
