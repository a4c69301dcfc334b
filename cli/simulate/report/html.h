#pragma once

// The parts that all pages share.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace regiondb::cli::simulate {

/// Each entry is a swatch's classes and its meaning.
std::string legend(const std::vector<std::pair<std::string, std::string>>& entries);
/// `pictures` is HTML, and `finding` text.
std::string section(std::string_view width, std::string_view title, std::string_view finding,
                    std::string_view pictures);
std::string note(std::string_view text);

/// A whole page. `headline` is text, and the rest HTML.
std::string document(std::string_view headline, std::string_view lead, std::string_view body);

}  // namespace regiondb::cli::simulate
