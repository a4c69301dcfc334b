// regiondb's SQL. The build puts the other files of this folder after this one. Tokens carry no
// values: actions read their text from their place, such as @1. The larger values lie behind
// pointers, since each slot of the parser's stack has room for the largest type.

%require "3.8"
%language "c++"
%expect 0
%define api.namespace {regiondb::query}
%define api.parser.class {Grammar}
%define api.value.type variant
%define api.value.automove
%define api.token.raw
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Builder& builder}

%code requires {
#include <memory>

#include "query/syntax/builder.h"
}

%code {
#define YYLLOC_DEFAULT(whole, parts, count)                                       \
  (whole) = (count) > 0 ? YYRHSLOC(parts, 1).through(YYRHSLOC(parts, count)) \
                        : YYRHSLOC(parts, 0).end()

namespace regiondb::query {

static int yylex(Grammar::value_type* /*value*/, Span* span, Builder& builder) {
  return builder.tokens.next(*span);
}

void Grammar::report_syntax_error(const context& at) const {
  std::vector<symbol_kind_type> expected(YYNTOKENS);
  expected.resize(at.expected_tokens(expected.data(), YYNTOKENS));
  builder.tokens.refuse({expected.begin(), expected.end()});
}

void Grammar::error(const Span& span, const std::string& message) {
  engine::fail_at(span.place, ErrorCode::syntax, "{}", message);
}

}  // namespace regiondb::query
}

// tokens.cc takes its spellings from here, and relies on the order of these four groups.
%token YYEOF 0 "end of statement"
%token WORD "a name" QUOTED_NAME "a quoted name" NUMBER "a number" TEXT "text" BYTES "bytes"
%token HINT "a hint"

%token OPEN "(" CLOSE ")" COMMA "," DOT "." SEMICOLON ";" QUESTION "?" EQUAL "=" NOT_EQUAL "<>"
%token LESS "<" LESS_OR_EQUAL "<=" GREATER ">" GREATER_OR_EQUAL ">=" CONCAT "||" PLUS "+"
%token MINUS "-" STAR "*" SLASH "/" PERCENT "%"

// Reserved; engine/expression/sql_text.cc quotes names that are spelled like these.
%token ALL AND AS BETWEEN CASE CAST COLUMN CONSTRAINT CREATE DELETE DISTINCT DROP ELSE EXCEPT
%token EXISTS FALSE FROM GROUP HAVING IF IN INSERT INTERSECT INTO IS JOIN LIKE LIMIT NOT NULL ON
%token OR ORDER PRIMARY SELECT SET TABLE THEN TRUE UNION UPDATE VALUES WHEN WHERE

// These are names too, and so is each word that another file adds with a rule for `plain_word`.
// A token may also be a phrase, such as "NEXT VALUE FOR", whose words mean nothing when apart.
%token ADD ALTER ANALYZE ASC ASYNC AT BY CASCADE CROSS DATE DEFAULT DESC DISABLE DUPLICATE END
%token ESCAPE EXPLAIN FETCH FIRST FULL IGNORE INCLUDE INDEX INDEXES INNER KEY LAST LEFT LOCAL MERGE
%token NEXT NULLS OFFSET ONLY PRECISION REBUILD REGIONS RIGHT ROW ROWS SEARCH SHOW SPLIT STATS TABLES
%token TIMESTAMP UNCOVERED UNIQUE UNUSABLE UPSERT USABLE
%token BEGIN COMMIT READ ROLLBACK START TRANSACTION WORK WRITE
%token FOR OF REGION SYSTEM_TIME TRUNCATE

%left "||"
%left "+" "-"
%left "*" "/" "%"

%type <Name> name table_name
%type <Alias> alias
%type <NodePtr> column

%%

input: statement semicolons;
semicolons: %empty | semicolons ";";

statement:
  explainable
| EXPLAIN explainable { builder.statement.explain = Explain::plan; }
| EXPLAIN ANALYZE explainable { builder.statement.explain = Explain::analyze; };

explainable:
  whole_query { builder.statement.body = std::move(*$1); }
| insert { builder.statement.body = std::move(*$1); }
| UPDATE hints table_name alias SET assignments where limit
    { builder.statement.body = Change{{$3, $4, $2, $7}, $6, $8}; }
| DELETE hints FROM table_name alias where limit
    { builder.statement.body = deletion({$4, $5, $2, $6}, $7); };

// Names.

column:
  name { $$ = column_at($1); }
| name "." name { $$ = column_at($3, $1.text, @1.place); }
| name "." name "." name { $$ = column_at($5, $1.text + "." + $3.text, @1.place); };
table_name: name | name "." name { $$ = {$1.text + "." + $3.text, @1.place}; };
alias:
  %empty {}
| plain_word { $$ = bare_alias_at(@1); }
| AS name { $$ = {$2.text, @2.place, Alias::Form::after_as}; };

name: plain_word { $$ = name_at(@1); } | clause_word { $$ = name_at(@1); };
// These could go on a query, so as aliases they need AS.
clause_word: ASC | BY | CROSS | DESC | END | ESCAPE | FETCH | FULL | INNER | LEFT | OFFSET | RIGHT;
plain_word:
  WORD | QUOTED_NAME | ADD | ALTER | ANALYZE | ASYNC | AT | CASCADE | DATE | DEFAULT | DISABLE
| DUPLICATE | EXPLAIN | FIRST | IGNORE | INCLUDE | INDEX | INDEXES | KEY | LAST | LOCAL | MERGE
| NEXT | NULLS | ONLY | PRECISION | REBUILD | REGIONS | ROW | ROWS | SEARCH | SHOW | SPLIT | STATS
| TABLES | TIMESTAMP | UNCOVERED | UNIQUE | UNUSABLE | UPSERT | USABLE
| BEGIN | COMMIT | READ | ROLLBACK | START | TRANSACTION | WORK | WRITE
| FOR | OF | REGION | SYSTEM_TIME | TRUNCATE;
