#include "server/scram.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <unicode/unistr.h>
#include <unicode/usprep.h>

#include "server/fault.h"

namespace regiondb::server {
namespace {

constexpr int scram_iterations = 4096;
constexpr int digest_bytes = SHA256_DIGEST_LENGTH;

const unsigned char* bytes_in(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* bytes_out(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}
int length_of(std::string_view text) { return static_cast<int>(text.size()); }

void check_openssl(bool succeeded) {
  if (!succeeded) refuse(ErrorCode::io, "OpenSSL could not compute a digest or a random number");
}

std::string sha256(std::string_view text) {
  std::string digest(digest_bytes, '\0');
  check_openssl(SHA256(bytes_in(text), text.size(), bytes_out(digest)) != nullptr);
  return digest;
}

std::string hmac(std::string_view key, std::string_view text) {
  std::string digest(digest_bytes, '\0');
  check_openssl(HMAC(EVP_sha256(), key.data(), length_of(key), bytes_in(text), text.size(),
                     bytes_out(digest), nullptr) != nullptr);
  return digest;
}

std::string base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(bytes_out(text), bytes_in(bytes), length_of(bytes)));
  return text;
}

/// SASLprep. As in libpq, a password that it refuses is used as it is.
std::string normalized_password(std::string_view password) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUStringPrepProfilePointer profile(
      usprep_openByType(USPREP_RFC4013_SASLPREP, &status));
  const auto given = icu::UnicodeString::fromUTF8({password.data(), length_of(password)});
  constexpr int greatest_expansion = 18;
  std::u16string prepared(password.size() * greatest_expansion, u'\0');
  const int length =
      usprep_prepare(profile.getAlias(), given.getBuffer(), given.length(), prepared.data(),
                     static_cast<int>(prepared.size()), USPREP_DEFAULT, nullptr, &status);
  if (U_FAILURE(status) || length == 0) return std::string(password);
  std::string text;
  return icu::UnicodeString(prepared.data(), length).toUTF8String(text);
}

[[noreturn]] void refuse_scram_message() {
  refuse(cause::broken_protocol, "a SCRAM message is malformed");
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  check_openssl(RAND_bytes(bytes_out(bytes), length_of(bytes)) == 1);
  return bytes;
}

ScramSecret::ScramSecret(std::string_view password) : salt(random_bytes(16)) {
  const std::string normal = normalized_password(password);
  std::string salted(digest_bytes, '\0');
  check_openssl(PKCS5_PBKDF2_HMAC(normal.data(), length_of(normal), bytes_in(salt), length_of(salt),
                                  scram_iterations, EVP_sha256(), digest_bytes,
                                  bytes_out(salted)) == 1);
  stored_key = sha256(hmac(salted, "Client Key"));
  server_key = hmac(salted, "Server Key");
}

std::string Scram::challenge(std::string_view first) {
  if (!first.starts_with("n,,n=") && !first.starts_with("y,,n=")) refuse_scram_message();
  const std::string_view header = first.substr(0, 3);
  const std::string_view bare = first.substr(header.size());
  const std::size_t comma = bare.find(',');
  if (comma == std::string_view::npos || bare.substr(comma, 3) != ",r=") refuse_scram_message();
  const std::string_view theirs = bare.substr(comma + 3);
  const std::string nonce =
      std::string(theirs.substr(0, theirs.find(','))) + base64(random_bytes(18));
  std::string reply = fmt::format("r={},s={},i={}", nonce, base64(secret_.salt), scram_iterations);
  expected_ = fmt::format("c={},r={},", base64(header), nonce);
  transcript_ = fmt::format("{},{},", bare, reply);
  return reply;
}

std::string Scram::verify(std::string_view last) const {
  constexpr std::size_t proof_characters = 44;
  const std::size_t mark = last.rfind(",p=");
  if (!last.starts_with(expected_) || mark == std::string_view::npos) refuse_scram_message();
  const std::string_view proof = last.substr(mark + 3);
  std::string key(proof_characters, '\0');
  if (proof.size() != proof_characters ||
      EVP_DecodeBlock(bytes_out(key), bytes_in(proof), length_of(proof)) < digest_bytes)
    refuse_scram_message();
  key.resize(digest_bytes);

  const std::string transcript = transcript_ + std::string(last.substr(0, mark));
  const std::string signature = hmac(secret_.stored_key, transcript);
  for (std::size_t i = 0; i < key.size(); ++i) key[i] = static_cast<char>(key[i] ^ signature[i]);
  if (CRYPTO_memcmp(sha256(key).data(), secret_.stored_key.data(), digest_bytes) != 0)
    refuse(cause::wrong_password, "the password is wrong");
  return "v=" + base64(hmac(secret_.server_key, transcript));
}

}  // namespace regiondb::server
