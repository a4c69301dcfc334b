#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/spans.h"
#include "region/base/few.h"

namespace regiondb::region {

/// A transaction's own writes: rows by primary key under their table's id, and entries by key under
/// their index's id. No key has a region's prefix, so splits and merges do not concern it.
class Overlay {
 public:
  /// Empty where the key has been erased.
  using Content = std::optional<std::string>;

  /// By default the latest state. Keys keep their older contents while any fixed moment is left.
  class Moment {
    friend Overlay;
    std::uint64_t number_ = UINT64_MAX;
    std::shared_ptr<const void> pin_;
  };

 private:
  struct Version {
    std::uint64_t moment = 0;
    Content content;
  };
  using Versions = Few<Version, 1>;
  using Keys = std::map<std::string, Versions, std::less<>>;

 public:
  /// Walks one source's keys within some spans, erased ones too.
  class Walk {
   public:
    Walk(const Keys& keys, Moment moment, std::vector<index::Span> spans, bool reverse);

    /// False at the end.
    bool next();
    [[nodiscard]] std::string_view key() const { return here_->first; }
    [[nodiscard]] const Content& content() const { return *content_at(here_->second, moment_); }

   private:
    const Keys* keys_;
    Moment moment_;
    /// Those yet to be finished, last first.
    std::vector<index::Span> spans_;
    bool reverse_;
    bool in_span_ = false;
    Keys::const_iterator here_;
    Keys::const_iterator ahead_;
  };

  void set(std::uint64_t source, std::string key, Content content);
  /// The same moment, or for the default one the present.
  [[nodiscard]] Moment fixed(Moment moment);

  [[nodiscard]] bool has(std::uint64_t source) const { return sources_.contains(source); }
  /// Null if the key had not been written by then. It lasts until the next `set`.
  [[nodiscard]] const Content* find(std::uint64_t source, std::string_view key,
                                    const Moment& moment) const;
  [[nodiscard]] const Content* find(std::uint64_t source, std::string_view key) const {
    return find(source, key, Moment());
  }
  /// The source must have been written to.
  [[nodiscard]] Walk walk(std::uint64_t source, Moment moment, std::vector<index::Span> spans,
                          bool reverse) const;
  void for_each(std::uint64_t source,
                const std::function<void(std::string_view, const Content&)>& visit) const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  static const Content* content_at(const Versions& versions, const Moment& moment);

  std::map<std::uint64_t, Keys> sources_;
  std::uint64_t moment_ = 0;
  std::weak_ptr<const void> pin_;
  std::uint64_t bytes_ = 0;
};

}  // namespace regiondb::region
