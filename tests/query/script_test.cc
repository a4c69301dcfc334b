#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

Lines pieces_of(Script& script) {
  Lines pieces;
  while (const auto piece = script.next().value()) {
    pieces.push_back(fmt::format("{}:{} {}", piece->line, piece->column, piece->sql));
  }
  return pieces;
}

TEST(Scripts, AreCutAtSemicolonsOutsideQuotesAndComments) {
  const std::string text =
      "\xEF\xBB\xBF"
      "a ';''' \";\" ; ;; -- b;\r\n/* c; **/ é /*/;*/ 1-/2 // ;\n; 'é';last";
  for (const std::size_t step : {std::size_t{1}, text.size()}) {
    Script script;
    for (std::size_t at = 0; at < text.size(); at += step) script.append(text.substr(at, step));
    EXPECT_EQ(pieces_of(script),
              (Lines{"1:1 a ';''' \";\" ", "2:11 é /*/;*/ 1-/2 // ;\n", "3:3 'é'"}));
    EXPECT_TRUE(script.incomplete());
    script.finish();
    EXPECT_EQ(pieces_of(script), Lines{"3:7 last"});
    EXPECT_FALSE(script.incomplete());
  }
}

}  // namespace
}  // namespace regiondb::test
