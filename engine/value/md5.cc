// Boost has MD5 only as a detail, whose form differs between the releases that we support.

#include "engine/value/md5.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace regiondb::engine {
namespace {

constexpr std::size_t md5_block_bytes = 64;
using Md5State = std::array<std::uint32_t, 4>;

void digest_block(Md5State& state, std::string_view block) {
  static const auto sines = [] {
    std::array<std::uint32_t, 64> all{};
    for (unsigned i = 0; i < all.size(); ++i) {
      all[i] = static_cast<std::uint32_t>(std::fabs(std::sin(i + 1.0)) * 0x1p32);
    }
    return all;
  }();
  constexpr std::array rotations{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<std::uint32_t, 16> words{};
  for (std::size_t i = 0; i < md5_block_bytes; ++i) {
    words[i / 4] |= std::uint32_t{static_cast<std::uint8_t>(block[i])} << (i % 4 * 8);
  }
  auto [a, b, c, d] = state;
  for (std::size_t step = 0; step < sines.size(); ++step) {
    const std::size_t round = step / 16;
    const std::array mixed{(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d, c ^ (b | ~d)};
    const std::array word{step, 5 * step + 1, 3 * step + 5, 7 * step};
    const std::uint32_t sum = a + mixed[round] + sines[step] + words[word[round] % 16];
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, rotations[round * 4 + step % 4]);
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

void append_little_endian(std::string& out, std::uint64_t number, int bytes) {
  for (int i = 0; i < bytes; ++i) out += static_cast<char>(number >> (8 * i));
}

}  // namespace

std::string md5(std::string_view bytes) {
  const std::size_t whole = bytes.size() - bytes.size() % md5_block_bytes;
  std::string tail = std::string(bytes.substr(whole)) + '\x80';
  while (tail.size() % md5_block_bytes != md5_block_bytes - 8) tail += '\0';
  append_little_endian(tail, bytes.size() * 8, 8);
  Md5State state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::string_view rest : {bytes.substr(0, whole), std::string_view(tail)}) {
    for (; !rest.empty(); rest.remove_prefix(md5_block_bytes)) digest_block(state, rest);
  }
  std::string digest;
  for (const std::uint32_t word : state) append_little_endian(digest, word, 4);
  return digest;
}

}  // namespace regiondb::engine
