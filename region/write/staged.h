#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "region/read/overlay.h"
#include "region/write/row_images.h"
#include "region/write/unique.h"

namespace regiondb::region {

/// What one write of a transaction adds to its overlay, once nothing can fail.
class Staged {
 public:
  void add_row(const RowEdit& row);
  /// `seen` is the time by which the transaction takes rows for expired.
  void add_entries(const RowEdit& row, Timestamp seen, RowImages& images);

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] const UniqueClaims& claims() const { return claims_; }
  void move_to(Overlay& overlay);

 private:
  struct Change {
    std::uint64_t source;
    std::string key;
    Overlay::Content content;
  };

  void add(std::uint64_t source, std::string_view key, Overlay::Content content);

  UniqueClaims claims_;
  Few<Change> changes_;
  std::uint64_t bytes_ = 0;
};

}  // namespace regiondb::region
