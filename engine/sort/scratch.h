#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace regiondb::engine {

/// A temporary file that is written once and then read. It is removed with this object.
/// Errors are `io`, and name the file. Calls are not buffered.
class ScratchFile {
 public:
  virtual ~ScratchFile() = default;
  virtual void append(std::string_view bytes) = 0;
  /// Ends the appending. From then on the file holds no descriptor between calls, so a sort can
  /// merge hundreds at once.
  virtual void close() = 0;
  /// Fills `buffer` with the next bytes and returns how many, which is fewer only at the end.
  /// They may then be gone from the file.
  virtual std::size_t read(std::span<char> buffer) = 0;
  /// The same from any offset. This keeps a descriptor.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> buffer) = 0;
};

/// Where temporary files go. Any thread may use it.
class Scratch {
 public:
  virtual ~Scratch() = default;
  virtual std::unique_ptr<ScratchFile> new_scratch_file() = 0;
};

}  // namespace regiondb::engine
