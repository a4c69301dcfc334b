#pragma once

// Cases kept as text, one a line: `FIELD | FIELD | ... => EXPECTED`. A value is `NULL` or
// `TYPE:text`, where DECIMAL alone takes its scale from the text. An error is expected as `!code`.

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/value/convert.h"
#include "regiondb/value.h"

namespace regiondb::engine {

using CaseFields = std::vector<std::string>;

inline CaseFields split_case(const std::string& text, const std::string& separator) {
  CaseFields fields;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find(separator, start)) != std::string::npos;) {
    fields.push_back(text.substr(start, end - start));
    start = end + separator.size();
  }
  fields.push_back(text.substr(start));
  return fields;
}

inline Type case_type(const std::string& sql) {
  const std::size_t open = sql.find('(');
  const int first = open == std::string::npos ? 0 : std::stoi(sql.substr(open + 1));
  if (sql.starts_with("DECIMAL")) {
    return Type::decimal(static_cast<std::uint8_t>(first),
                         static_cast<std::uint8_t>(std::stoi(sql.substr(sql.find(',') + 1))));
  }
  for (std::uint8_t kind = 0; kind <= static_cast<std::uint8_t>(Type::Kind::varbinary); ++kind) {
    const Type type{static_cast<Type::Kind>(kind), static_cast<std::uint32_t>(first)};
    if (type.to_sql() == sql) return type;
  }
  throw std::invalid_argument("no type " + sql);
}

inline Value case_value(const std::string& field) {
  if (field == "NULL") return {};
  std::string type = field.substr(0, field.find(':'));
  const std::string text = field.substr(type.size() + 1);
  if (type == "DECIMAL") {
    const std::size_t point = text.find('.');
    type += "(38," + std::to_string(point == std::string::npos ? 0 : text.size() - point - 1) + ")";
  }
  const Result<Value> value = Value::parse(text, case_type(type));
  if (!value.ok()) throw std::invalid_argument(value.error().message);
  return value.value();
}

inline std::string case_text(const Value& value) {
  if (value.is_null()) return "NULL";
  return (value.is<Decimal>() ? "DECIMAL" : type_of(value).to_sql()) + ":" + value.to_string();
}

/// What `work` returns, or `!code` if it fails.
inline std::string outcome_of(const std::function<std::string()>& work) {
  try {
    return work();
  } catch (const Exception& exception) {
    return "!" + std::string(to_string(exception.error().code));
  }
}

inline std::string failure_of(const std::function<void()>& work) {
  return outcome_of([&] { return work(), "no failure"; });
}

inline void run_case_file(const std::string& name,
                          const std::function<std::string(const CaseFields&)>& run) {
  std::ifstream file(ENGINE_CASES "/" + name);
  int cases = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    const CaseFields sides = split_case(line, " => ");
    EXPECT_EQ(outcome_of([&] { return run(split_case(sides.at(0), " | ")); }), sides.at(1))
        << name << ": " << line;
    ++cases;
  }
  EXPECT_GT(cases, 0) << name;
}

}  // namespace regiondb::engine
