// Script, in script.cc, knows the same quotations and comments.

#include "query/syntax/scanner.h"

#include <charconv>

namespace regiondb::query {

Lexeme take_lexeme(std::string_view& rest) {
  const char* cursor = rest.data();
  const char* marker = cursor;
  const char* const limit = cursor + rest.size();
  const auto took = [&](Lexeme lexeme) {
    rest = {cursor, limit};
    return lexeme;
  };
  /*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYLIMIT = limit;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    letter = [A-Za-z_\x80-\xff];
    digit = [0-9];
    number = (digit+ ("." digit*)? | "." digit+) ([eE] [+-]? digit+)?;
    open_text = ['] ([^'] | "''")*;
    open_name = ["] ([^"] | ["]["])*;
    comment_end = ([^*] | [*]+ [^*/])* [*]+ [/];

    $                                      { return Lexeme::end; }
    [ \t\r\n\f\v]+ | ("--" | "//") [^\n]*  { return took(Lexeme::blank); }
    [/][*][+] comment_end                  { return took(Lexeme::hint); }
    [/][*] comment_end                     { return took(Lexeme::blank); }
    letter (letter | digit)*               { return took(Lexeme::word); }
    number                                 { return took(Lexeme::number); }
    number (letter | ".")                  { return took(Lexeme::bad_number); }
    "?" | "$" digit+                       { return took(Lexeme::parameter); }
    open_name ["]                          { return took(Lexeme::quoted_name); }
    open_text [']                          { return took(Lexeme::text); }
    [xX] open_text [']                     { return took(Lexeme::bytes); }
    open_name | open_text | [/][*]         { return took(Lexeme::unterminated); }
    "<=" | ">=" | "<>" | "!=" | "==" | "||" { return took(Lexeme::symbol); }
    *                                      { return took(Lexeme::symbol); }
  */
}

std::uint16_t parameter_number(std::string_view lexeme) {
  std::uint16_t number = 0;
  std::from_chars(lexeme.data() + 1, lexeme.data() + lexeme.size(), number);
  return number;
}

}  // namespace regiondb::query
