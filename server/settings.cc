#include "server/settings.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>

#include "server/fault.h"

namespace regiondb::server {
namespace {

const std::vector<Setting>& default_settings() {
  using enum Setting::Change;
  static const std::vector<Setting> all{
      {"application_name", "", kept, true},
      {"bytea_output", "hex"},
      {"client_encoding", "UTF8", refused, true},
      {"client_min_messages", "notice", passed_over},
      {"DateStyle", "ISO, MDY", refused, true},
      {"default_transaction_isolation", "serializable", passed_over},
      {"default_transaction_read_only", "off", refused, true},
      {"extra_float_digits", "1", passed_over},
      {"in_hot_standby", "off", refused, true},
      {"integer_datetimes", "on", refused, true},
      {"IntervalStyle", "postgres", passed_over, true},
      {"server_encoding", "UTF8", refused, true},
      // Drivers choose what to send by this number.
      {"server_version", "15.0 (regiondb " + version() + ")", refused, true},
      {"server_version_num", "150000"},
      {"standard_conforming_strings", "on", refused, true},
      {"TimeZone", "UTC", refused, true},
      {"transaction_isolation", "serializable", passed_over},
  };
  return all;
}

auto is_named(std::string_view name) {
  return [name](const Setting& setting) { return boost::iequals(setting.name, name); };
}

std::size_t position_of_setting(std::string_view name) {
  const auto found = std::ranges::find_if(default_settings(), is_named(name));
  if (found == default_settings().end()) refuse(ErrorCode::not_found, "no setting named {}", name);
  return found - default_settings().begin();
}

bool means_the_same(const Setting& setting, std::string_view value) {
  // SQL_ASCII asks for no conversion.
  constexpr auto spellings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"UTF8", "UTF-8"},
                                                                    {"UTF8", "'UTF-8'"},
                                                                    {"UTF8", "UNICODE"},
                                                                    {"UTF8", "SQL_ASCII"},
                                                                    {"ISO, MDY", "ISO"},
                                                                    {"UTC", "GMT"},
                                                                    {"UTC", "Etc/UTC"},
                                                                    {"on", "true"},
                                                                    {"off", "false"}});
  return boost::iequals(setting.value, value) || std::ranges::any_of(spellings, [&](auto pair) {
           return pair.first == setting.value && boost::iequals(pair.second, value);
         });
}

/// Spaces part them, except after a backslash.
std::vector<std::string> option_words(std::string_view options) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(options[i])) != 0) {
      words.emplace_back();
      continue;
    }
    if (options[i] == '\\' && i + 1 < options.size()) ++i;
    words.back() += options[i];
  }
  std::erase(words, "");
  return words;
}

}  // namespace

Settings::Settings(const request::Startup& startup) : current_(default_settings()) {
  for (const auto& [name, value] : startup.parameters) {
    if (name == "user") {
      user = value;
    } else if (name == "database") {
      database = value;
    } else if (name == "options") {
      start_with_options(value);
    } else if (!name.starts_with("_pq_.")) {
      start_with(name, value);
    }
  }
  if (database.empty()) database = user;
  initial_ = current_;
}

void Settings::start_with_options(std::string_view options) {
  const std::vector<std::string> words = option_words(options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    std::string_view setting;
    if (*word == "-c" && word + 1 != words.end()) {
      setting = *++word;
    } else if (word->starts_with("-c") || word->starts_with("--")) {
      setting = std::string_view(*word).substr(2);
    }
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos)
      refuse(ErrorCode::invalid_argument, "options takes -c NAME=VALUE, not {}", *word);
    start_with(setting.substr(0, equals), setting.substr(equals + 1));
  }
}

void Settings::start_with(std::string_view name, std::string_view value) {
  if (name == "regiondb.tenant") {
    session.tenant = value;
  } else if (name == "regiondb.time_limit_ms") {
    std::int64_t count = -1;
    const char* const end = value.data() + value.size();
    if (std::from_chars(value.data(), end, count).ptr != end || count < 0)
      refuse(ErrorCode::invalid_argument, "{} takes a whole number, not {}", name, value);
    session.time_limit = std::chrono::milliseconds(count);
  } else if (!boost::iequals(name, "TimeZone")) {
    // JDBC always sends its own zone, and goes by the one that it is told.
    set(name, value);
  }
}

bool Settings::has(std::string_view name) {
  return std::ranges::any_of(default_settings(), is_named(name));
}

const Setting& Settings::get(std::string_view name) const {
  return current_[position_of_setting(name)];
}

void Settings::set(std::string_view name, std::string_view value) {
  if (name.starts_with("regiondb."))
    refuse(cause::not_allowed, "{} cannot be set on this connection", name);
  Setting& setting = current_[position_of_setting(name)];
  if (setting.change == Setting::Change::kept) setting.value = value;
  if (setting.change == Setting::Change::refused && !means_the_same(setting, value))
    refuse(ErrorCode::unsupported, "{} is always {}, not {}", setting.name, setting.value, value);
}

void Settings::reset(std::string_view name) {
  if (name == "all") {
    current_ = initial_;
  } else {
    set(name, initial_[position_of_setting(name)].value);
  }
}

std::vector<Setting> Settings::take_news() {
  std::vector<Setting> news;
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (current_[i].is_reported && (told_.empty() || told_[i].value != current_[i].value))
      news.push_back(current_[i]);
  }
  if (!news.empty()) told_ = current_;
  return news;
}

}  // namespace regiondb::server
