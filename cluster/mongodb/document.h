#pragma once

#include <bson/bson.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::cluster {

/// Owns something of the driver's.
template <typename T, void (*Destroy)(T*)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Destroy), Destroy>>;

struct Binary {
  std::string_view bytes;
};

/// A value in a Document, for as long as that lives. One that is missing reads as empty, or as 0.
class Field {
 public:
  Field() = default;
  explicit Field(const bson_iter_t& place) : place_(place), exists_(true) {}

  explicit operator bool() const { return exists_; }
  Field operator[](const char* name) const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::int64_t number() const;
  /// Of text or of a Binary.
  [[nodiscard]] std::string_view bytes() const;

 private:
  friend class Document;
  bson_iter_t place_{};
  bool exists_ = false;
};

/// BSON.
class Document {
 public:
  Document() = default;
  explicit Document(const bson_t& other) : bson_(bson_copy(&other)) {}
  template <typename Value, typename... Rest>
  Document(const char* name, const Value& value, const Rest&... rest) {
    add(name, value, rest...);
  }

  /// Takes names and values in turn.
  template <typename Value, typename... Rest>
  Document& add(const char* name, const Value& value, const Rest&... rest) {
    append(name, value);
    if constexpr (sizeof...(rest) > 0) add(rest...);
    return *this;
  }

  Field operator[](const char* name) const;
  [[nodiscard]] bson_t* get() const { return bson_.get(); }

 private:
  void append(const char* name, std::string_view text);
  void append(const char* name, Binary binary);
  void append(const char* name, const Document& document);
  void append(const char* name, const Field& field);
  template <std::integral Number>
  void append(const char* name, Number number) {
    if constexpr (std::same_as<Number, bool>) {
      bson_append_bool(get(), name, -1, number);
    } else {
      bson_append_int64(get(), name, -1, static_cast<std::int64_t>(number));
    }
  }
  template <typename Item>
  void append(const char* name, const std::vector<Item>& items) {
    Document array;
    for (std::size_t i = 0; i < items.size(); ++i)
      array.append(std::to_string(i).c_str(), items[i]);
    bson_append_array(get(), name, -1, array.get());
  }

  Owned<bson_t, bson_destroy> bson_{bson_new()};
};

template <std::same_as<Document>... Documents>
std::vector<Document> list_of(Documents... documents) {
  std::vector<Document> list;
  (list.push_back(std::move(documents)), ...);
  return list;
}

}  // namespace regiondb::cluster
