#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>

#include "engine/codec/bytes.h"
#include "engine/codec/key_codec.h"
#include "engine/codec/row_codec.h"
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

TEST(Properties, DecimalArithmeticIsCloseToThatOfDoublesOrOverflows) {
  check_property([] {
    const Value left = draw_value(draw_decimal_type());
    const Value right = draw_value(draw_decimal_type());
    const auto operation = static_cast<Arithmetic>(draw_below(4));
    RC_PRE(std::is_neq(compare(right, 0)));
    RC_LOG() << left << ", " << right;
    const double rough = calculate(operation, to_double(left), right).as<double>();
    const double unit = std::pow(10, -result_type(operation, type_of(left), type_of(right)).scale);
    const bool sums = operation == Arithmetic::add || operation == Arithmetic::subtract;
    const double slack = 1e-14 * (std::abs(rough) + (sums ? std::abs(to_double(left)) : 0));
    try {
      RC_ASSERT(std::abs(to_double(calculate(operation, left, right)) - rough) <=
                unit / 2 + slack + unit * 1e-9);
    } catch (const Exception&) {
      RC_ASSERT(std::abs(rough) + slack >= 1e38 * unit);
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
