#pragma once

// The server's side of SCRAM-SHA-256 (RFC 5802 and 7677), without channel binding.

#include <cstddef>
#include <string>
#include <string_view>

namespace regiondb::server {

std::string random_bytes(std::size_t count);

/// What checks a password, under a salt of its own.
struct ScramSecret {
  explicit ScramSecret(std::string_view password);

  std::string salt;
  std::string stored_key;
  std::string server_key;
};

/// One client's attempt. Each step takes the client's message, and gives ours or throws.
class Scram {
 public:
  static constexpr std::string_view mechanism = "SCRAM-SHA-256";

  explicit Scram(const ScramSecret& secret) : secret_(secret) {}

  std::string challenge(std::string_view first);
  [[nodiscard]] std::string verify(std::string_view last) const;

 private:
  const ScramSecret& secret_;
  /// How the client's last message must start.
  std::string expected_;
  std::string transcript_;
};

}  // namespace regiondb::server
