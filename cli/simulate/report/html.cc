#include "cli/simulate/report/html.h"

#include <fmt/format.h>

#include "cli/simulate/report/chart.h"
#include "cli/simulate/report/style_sheet.h"

namespace regiondb::cli::simulate {

std::string legend(const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string html = "<div class=\"legend\">";
  for (const auto& [style, meaning] : entries) {
    const std::string swatch = style.empty() ? "" : fmt::format("<i class=\"{}\"></i>", style);
    html += fmt::format("<span>{}{}</span>", swatch, html_escaped(meaning));
  }
  return html + "</div>\n";
}

std::string section(std::string_view width, std::string_view title, std::string_view finding,
                    std::string_view pictures) {
  return fmt::format("<section class=\"{}\">\n<h2>{}</h2>\n<p>{}</p>\n{}</section>\n", width, title,
                     html_escaped(finding), pictures);
}

std::string note(std::string_view text) {
  return fmt::format("<p class=\"note\">{}</p>\n", html_escaped(text));
}

std::string document(std::string_view headline, std::string_view lead, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>regiondb simulation: {0}</title>
<style>{1}</style>
</head>
<body>
<header>
<p class="product">regiondb simulation</p>
<h1>{0}</h1>
{2}</header>
{3}</body>
</html>
)",
                     html_escaped(headline), style_sheet, lead, body);
}

}  // namespace regiondb::cli::simulate
