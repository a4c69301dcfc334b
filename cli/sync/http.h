#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/sync/patience.h"

struct curl_slist;

namespace regiondb::cli {

struct Url {
  /// Fails as wrong usage, and never repeats `text`, which might hold a password.
  static Url parse(const std::string& text);
  /// As one step of a path, or a value in a query.
  static std::string escape(std::string_view text);

  /// Such as "https://example.org:443".
  std::string origin{};
  /// With no slash at its end.
  std::string path{};

  [[nodiscard]] std::string text() const { return origin + path; }
};

struct Credentials {
  std::optional<std::string> user{};
  std::string password{};
  std::optional<std::string> ca_file{};
};

struct Response {
  long status = 0;
  std::string body{};

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
};

/// Whether a request that got this status may succeed later, as it is.
bool is_passing(long status);

/// A client that sends JSON. It follows no redirect, so the password goes nowhere else.
class Http {
 public:
  Http(const Credentials& credentials, Patience& patience);

  /// Repeats the request for as long as its failure may pass.
  Response request(const char* method, const std::string& url, std::string_view body = {});
  [[nodiscard]] Patience& patience() const { return patience_; }

 private:
  Patience& patience_;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace regiondb::cli
