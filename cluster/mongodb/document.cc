#include "cluster/mongodb/document.h"

namespace regiondb::cluster {

Field Field::operator[](const char* name) const {
  bson_iter_t inner;
  return exists_ && bson_iter_recurse(&place_, &inner) && bson_iter_find(&inner, name)
             ? Field(inner)
             : Field();
}

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  bson_iter_t item;
  if (!exists_ || !bson_iter_recurse(&place_, &item)) return items;
  while (bson_iter_next(&item)) items.emplace_back(item);
  return items;
}

std::int64_t Field::number() const {
  if (!exists_) return 0;
  return BSON_ITER_HOLDS_DATE_TIME(&place_) ? bson_iter_date_time(&place_)
                                            : bson_iter_as_int64(&place_);
}

std::string_view Field::bytes() const {
  if (!exists_) return {};
  std::uint32_t size = 0;
  if (!BSON_ITER_HOLDS_BINARY(&place_)) {
    const char* const text = bson_iter_utf8(&place_, &size);
    return {text, size};
  }
  const std::uint8_t* data = nullptr;
  bson_iter_binary(&place_, nullptr, &size, &data);
  return {reinterpret_cast<const char*>(data), size};
}

Field Document::operator[](const char* name) const {
  bson_iter_t place;
  return bson_iter_init_find(&place, get(), name) ? Field(place) : Field();
}

void Document::append(const char* name, std::string_view text) {
  bson_append_utf8(get(), name, -1, text.data(), static_cast<int>(text.size()));
}

void Document::append(const char* name, Binary binary) {
  // The driver takes no null pointer, even for no bytes.
  const auto* const data =
      reinterpret_cast<const std::uint8_t*>(binary.bytes.empty() ? "" : binary.bytes.data());
  bson_append_binary(get(), name, -1, BSON_SUBTYPE_BINARY, data,
                     static_cast<std::uint32_t>(binary.bytes.size()));
}

void Document::append(const char* name, const Document& document) {
  bson_append_document(get(), name, -1, document.get());
}

void Document::append(const char* name, const Field& field) {
  bson_append_iter(get(), name, -1, &field.place_);
}

}  // namespace regiondb::cluster
