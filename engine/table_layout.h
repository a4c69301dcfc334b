#pragma once

// A row's key is an id (see Extents) and its *place*: a salt byte, if the table is salted, and the
// encoded *primary key*. Regions divide the places.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/codec/bytes.h"
#include "engine/codec/key_codec.h"
#include "engine/codec/row_codec.h"
#include "engine/codec/row_header.h"
#include "engine/expiry.h"
#include "engine/expression/formula.h"
#include "engine/extents.h"
#include "regiondb/schema.h"

namespace regiondb::engine {

/// The bucket of `bytes`, as a key holds it.
char salt_of(std::string_view bytes, std::uint32_t buckets);
/// Values as an error shows them, such as `(7, 'Oslo')`.
std::string describe(std::span<const Value> values);

/// How one table's rows become keys and values. Immutable; any thread may use it.
class TableLayout {
 public:
  /// Fails on a spec that makes no table. `column_ids` ascend, one for each column.
  TableLayout(std::uint64_t id, TableSpec spec, std::vector<std::uint64_t> column_ids,
              const Epochs& epochs = {}, std::optional<Extents> extents = {});

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const TableSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] const std::shared_ptr<const std::vector<Column>>& columns() const {
    return columns_;
  }
  [[nodiscard]] const std::vector<std::uint64_t>& column_ids() const { return column_ids_; }
  [[nodiscard]] std::span<const std::size_t> key_positions() const { return key_positions_; }
  [[nodiscard]] std::span<const KeyPart> key_parts() const { return key_parts_; }
  [[nodiscard]] const Retention& retention() const { return spec_.retention; }
  [[nodiscard]] const Epochs& epochs() const { return epochs_; }
  [[nodiscard]] const Expiry& expiry() const { return expiry_; }
  [[nodiscard]] const Extents& extents() const { return extents_; }
  /// The position of the identity column.
  [[nodiscard]] std::optional<std::size_t> identity() const { return identity_; }
  /// One for each of the spec's.
  [[nodiscard]] std::span<const Formula> checks() const { return checks_; }
  [[nodiscard]] bool is_key(std::size_t position) const;
  /// Quickest when the column is at `guess`. Fails with `not_found`.
  [[nodiscard]] std::size_t position_of(std::string_view column, std::size_t guess = 0) const;
  /// A codec for the columns at these positions.
  [[nodiscard]] RowCodec codec_for(std::vector<std::size_t> positions) const;

  /// Makes `value` fit the column, or fails naming it.
  void fit(std::size_t position, Value& value) const;
  /// Fails on a NULL where none may be, outside the key, and on a check that the row makes false.
  void check_constraints(std::span<const Value> row) const;
  /// The same for one of `checks()`.
  void enforce(std::size_t check, std::span<const Value> row) const;
  void check_row_bytes(std::size_t packed_bytes) const;

  /// The table's id, as keys hold it. No row has this for its key.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  /// The keys of the rows at these places, in the order of the places.
  [[nodiscard]] std::vector<KeyRange> rows_in(const Places& places) const {
    return extents_.rows_in(places);
  }
  /// These replace `row_key`. The key columns of `row` already fit.
  void make_row_key(std::span<const Value> row, std::string& row_key) const;
  void make_row_key(std::string_view primary_key, std::string& row_key) const;
  [[nodiscard]] std::string_view place_of(std::string_view row_key) const {
    if (row_key.starts_with(prefix_)) return row_key.substr(prefix_.size());
    take_number(row_key);
    return row_key;
  }
  [[nodiscard]] std::string_view primary_key_of(std::string_view row_key) const {
    return place_of(row_key).substr(spec_.salt_buckets > 0 ? 1 : 0);
  }

  /// Replaces `packed`, and makes both checks above. `dynamic` is as RowParts has it.
  void pack(std::span<const Value> row, std::string& packed, std::string_view dynamic = {}) const;
  /// `wanted` is as for RowCodec.
  void unpack(std::string_view primary_key, std::string_view packed, std::span<Value> row,
              std::span<const std::uint8_t> wanted = {}) const;
  void unpack_key(std::string_view primary_key, std::span<Value> row) const;
  void unpack_time_and_dynamic(std::string_view packed, Row& row) const;
  /// All that a row holds.
  void unpack_whole(std::string_view primary_key, std::string_view packed, Row& row) const;
  /// When it was written. Empty unless the table is timed.
  [[nodiscard]] std::optional<Timestamp> time_of(std::string_view packed) const;
  [[nodiscard]] Timestamp deadline_of(std::string_view primary_key, std::string_view packed) const;
  /// The values of a primary key, or of its leading parts.
  [[nodiscard]] Key decode_key(std::string_view primary_key) const;

  /// A split or merge point as a place, and back.
  [[nodiscard]] std::string encode_point(const Key& point) const;
  [[nodiscard]] Key decode_point(std::string_view place) const;

 private:
  void check_columns();
  void check_key();
  void check_retention();
  void check_identity();
  void bind_checks();
  void move_to_extent(std::string& row_key) const;
  void check_null(std::size_t position, const Value& value) const;

  std::uint64_t id_;
  TableSpec spec_;
  std::vector<std::uint64_t> column_ids_;
  std::string prefix_;
  std::shared_ptr<const std::vector<Column>> columns_;
  std::unordered_map<std::string, std::size_t> position_by_folded_name_;
  std::vector<std::size_t> key_positions_;
  std::vector<KeyPart> key_parts_;
  RowCodec codec_;
  Epochs epochs_;
  Expiry expiry_;
  /// For the column that the TTL counts from.
  RowCodec expiry_codec_;
  Extents extents_;
  std::optional<std::size_t> identity_;
  std::vector<Formula> checks_;
};

}  // namespace regiondb::engine
