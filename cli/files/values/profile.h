#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/files/values/evidence.h"
#include "cli/files/values/form.h"
#include "regiondb/value.h"

namespace regiondb::cli {

/// Finds the type that holds every number it is shown without loss.
class NumberProfile {
 public:
  /// Empty for a text that is no number.
  void add(const std::optional<Numeral>& numeral);
  /// For one that is surely a number, however it is spelled, as JSON's are.
  void add_certain(std::optional<Numeral> numeral);
  /// NaN or an infinity.
  void add_special() { fits_decimal_ = fits_bigint_ = false; }

  [[nodiscard]] std::optional<Type> type() const;
  [[nodiscard]] bool has_fractions() const { return max_scale_ > 0; }

 private:
  [[nodiscard]] std::optional<Type> type_if(bool keeps_padding) const;

  bool are_certain_ = false;
  bool fits_bigint_ = true;
  bool fits_double_ = true;
  bool fits_decimal_ = true;
  std::size_t max_whole_digits_ = 0;
  /// Among the numbers that have a fraction.
  std::size_t min_scale_ = SIZE_MAX;
  std::size_t max_scale_ = 0;
  /// Some fraction is as in 1.10, and some as in 1.0.
  bool padded_ = false;
  bool point_zero_ = false;
};

/// Infers the type of a column from all of its fields.
class ColumnProfile {
 public:
  struct Sample {
    std::uint64_t line = 0;
    std::string text{};
  };

  explicit ColumnProfile(Conventions conventions) : conventions_(conventions) {}

  void add(std::string_view text, Form form, std::uint64_t line);

  /// Nothing if the column is text.
  [[nodiscard]] Evidence evidence() const;
  /// `shared` is its evidence after `share_evidence`.
  [[nodiscard]] Type type(const Evidence& shared) const;

  /// Its fields have nothing but digits and minus signs.
  [[nodiscard]] bool only_digits() const { return only_digits_; }
  /// The first field that could be read in two ways.
  [[nodiscard]] const std::optional<Sample>& first_ambiguous() const { return first_ambiguous_; }
  /// For a column that is text, but looked like something else: the field that decided it.
  [[nodiscard]] const std::optional<Sample>& spoiler() const { return spoiler_; }
  /// It is text only for want of `--decimal comma`.
  [[nodiscard]] bool may_have_decimal_commas() const { return comma_.type() && !number_type({}); }

 private:
  [[nodiscard]] std::optional<Type> number_type(const Evidence& shared) const;
  [[nodiscard]] bool may_be_typed() const;
  void add_as_number(std::string_view text, std::uint64_t line);
  void add_as_date(std::string_view text, std::uint64_t line);

  Conventions conventions_;
  /// It has had a field that is neither empty nor a word such as NaN.
  bool has_values_ = false;
  bool only_digits_ = true;
  bool boolean_ = true;
  NumberProfile point_;
  NumberProfile comma_;
  bool like_dates_ = false;
  bool day_first_ = true;
  bool month_first_ = true;
  bool timed_ = false;
  Evidence evidence_;
  std::optional<Sample> first_ambiguous_;
  std::optional<Sample> spoiler_;
};

}  // namespace regiondb::cli
