#include "cli/files/gzip.h"

#include <boost/iostreams/filter/gzip.hpp>

#include <memory>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

/// Blocks as a source of Boost.Iostreams.
struct PackedBytes {
  using char_type = char;
  using category = boost::iostreams::source_tag;

  std::streamsize read(char* to, std::streamsize most) {
    if (used == block.size()) {
      block = blocks();
      used = 0;
    }
    if (block.empty()) return -1;
    const std::size_t count = block.copy(to, most, used);
    used += count;
    return static_cast<std::streamsize>(count);
  }

  Blocks blocks;
  std::string block{};
  std::size_t used = 0;
};

}  // namespace

Blocks unpacked(Blocks packed, const std::string& file_name) {
  return [bytes = PackedBytes{std::move(packed)}, file_name,
          gzip = std::make_shared<boost::iostreams::gzip_decompressor>()]() mutable {
    std::string block(File::block_bytes, '\0');
    std::streamsize count = 0;
    try {
      while (count == 0) count = gzip->read(bytes, block.data(), std::ssize(block));
    } catch (const boost::iostreams::gzip_error&) {
      fail(ErrorCode::invalid_argument, "cannot unpack {}: the gzip data is {}", file_name,
           bytes.block.empty() ? "cut short, or damaged" : "damaged");
    }
    block.resize(count < 0 ? 0 : count);
    return block;
  };
}

}  // namespace regiondb::cli
