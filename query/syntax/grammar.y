// regiondb's SQL. Tokens carry no values: actions read their text from their place, such as @1.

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

// These are names too.
%token ADD ALTER ANALYZE ASC ASYNC AT BY CASCADE CROSS DATE DEFAULT DESC DISABLE DUPLICATE END
%token ESCAPE EXPLAIN FETCH FIRST FULL IGNORE INCLUDE INDEX INDEXES INNER KEY LAST LEFT LOCAL MERGE
%token NEXT NULLS OFFSET ONLY PRECISION REBUILD REGIONS RIGHT ROW ROWS SEARCH SHOW SPLIT STATS TABLES
%token TIMESTAMP UNCOVERED UNIQUE UNUSABLE UPSERT USABLE
%token BEGIN COMMIT READ ROLLBACK START TRANSACTION WORK WRITE
%token FOR OF REGION SYSTEM_TIME TRUNCATE

%left "||"
%left "+" "-"
%left "*" "/" "%"

%type <bool> if_exists if_not_exists async distinct not read_only
%type <Direction> direction
%type <Operation> comparison
%type <IndexState> index_state
%type <Type> type
%type <Name> name table_name option_name
%type <Alias> alias
%type <Hints> hints
%type <NodePtr> expression conjunction negation predicate operand signed primary column literal
%type <NodePtr> where having limit some_limit offset otherwise
%type <Nodes> expressions arguments columns include group_by split_points whens
%type <std::vector<Nodes>> value_rows
%type <SortKey> sort_key key_column index_key
%type <std::vector<SortKey>> order_by sort_keys key_columns index_keys
%type <TypedName> target dynamic_column
%type <std::vector<TypedName>> target_columns targets dynamic_columns
%type <SystemTime> system_time
%type <SelectItem> item
%type <std::vector<SelectItem>> items
%type <Assignment> assignment
%type <std::vector<Assignment>> assignments
%type <Option> option
%type <std::vector<Option>> options some_options
// Behind pointers, since each slot of the parser's stack has room for the largest type.
%type <std::unique_ptr<Selection>> from source source_table
%type <std::unique_ptr<Select>> select select_core
%type <std::unique_ptr<Insert>> insert insert_into insert_values
%type <std::unique_ptr<Definition>> definition

%%

input: statement semicolons;
semicolons: %empty | semicolons ";";

statement:
  explainable
| EXPLAIN explainable { builder.statement.explain = Explain::plan; }
| EXPLAIN ANALYZE explainable { builder.statement.explain = Explain::analyze; }
| definition { builder.statement.body = std::move(*$1); }
| SHOW TABLES { builder.statement.body = Show{Show::Kind::tables}; }
| SHOW CREATE TABLE table_name { builder.statement.body = Show{Show::Kind::create_table, $4}; }
| SHOW INDEXES on table_name { builder.statement.body = Show{Show::Kind::indexes, $4}; }
| SHOW REGIONS on table_name { builder.statement.body = Show{Show::Kind::regions, $4}; }
| SHOW STATS { builder.statement.body = Show{Show::Kind::stats}; }
| begin transaction read_only { builder.statement.body = Control{Control::Kind::begin, $3}; }
| COMMIT transaction { builder.statement.body = Control{Control::Kind::commit}; }
| ROLLBACK transaction { builder.statement.body = Control{Control::Kind::rollback}; };
begin: BEGIN | START;
transaction: %empty | TRANSACTION | WORK;
read_only: %empty { $$ = false; } | READ WRITE { $$ = false; } | READ ONLY { $$ = true; };
on: ON | FROM;

explainable:
  select { builder.statement.body = std::move(*$1); }
| insert { builder.statement.body = std::move(*$1); }
| UPDATE hints table_name alias SET assignments where limit
    { builder.statement.body = Change{{$3, $4, $2, $7}, $6, $8}; }
| DELETE hints FROM table_name alias where limit
    { builder.statement.body = deletion({$4, $5, $2, $6}, $7); };

// Queries.

select:
  select_core limit
    { $$ = $1; $$->limit = $2; }
| select_core limit offset
    { $$ = $1; $$->limit = $2; $$->offset = $3; }
| select_core limit offset some_limit
    { $$ = $1; if ($2) error(@4, "a query has one LIMIT"); $$->offset = $3; $$->limit = $4; };

select_core: SELECT hints distinct items from where group_by having order_by {
  $$ = std::make_unique<Select>(Select{$3, $4, std::move(*$5), $7, $8, $9});
  $$->from.hints = $2;
  $$->from.where = $6;
};

hints: %empty {} | HINT { $$ = hints_in(@1); };
distinct: %empty { $$ = false; } | ALL { $$ = false; } | DISTINCT { $$ = true; };

items: item { $$ = {$1}; } | items "," item { $$ = followed_by($1, $3); };
item:
  "*" { $$ = {nullptr, {"", @1.place}}; }
| name "." "*" { $$ = {nullptr, $1}; }
| name "." name "." "*" { $$ = {nullptr, {$1.text + "." + $3.text, @1.place}}; }
| expression alias { $$ = item_at(@1, $1, $2); };

from:
  %empty { $$ = std::make_unique<Selection>(); }
| FROM source { $$ = $2; }
| FROM source ","
    { $$ = $2; engine::fail_at(@3.place, ErrorCode::unsupported, "joins are not supported"); };
source:
  source_table alias { $$ = $1; $$->alias = $2; }
| source_table FOR SYSTEM_TIME system_time alias { $$ = $1; $$->time = $4; $$->alias = $5; };
source_table:
  table_name { $$ = std::make_unique<Selection>(Selection{$1}); }
| table_name "(" dynamic_columns ")"
    { $$ = std::make_unique<Selection>(Selection{.table = $1, .dynamic = $3}); };
dynamic_columns:
  dynamic_column { $$ = {$1}; }
| dynamic_columns "," dynamic_column { $$ = followed_by($1, $3); };
dynamic_column: column type { $$ = {$1, $2}; };
system_time: ALL { $$ = {.all = true}; } | AS OF operand { $$ = {.as_of = $3}; };

where: %empty {} | WHERE expression { $$ = $2; };
group_by: %empty {} | GROUP BY expressions { $$ = $3; };
having: %empty {} | HAVING expression { $$ = $2; };
order_by: %empty {} | ORDER BY sort_keys { $$ = $3; };
sort_keys: sort_key { $$ = {$1}; } | sort_keys "," sort_key { $$ = followed_by($1, $3); };
sort_key:
  index_key
| index_key NULLS FIRST { $$ = $1; $$.nulls_largest = $$.direction == Direction::descending; }
| index_key NULLS LAST { $$ = $1; $$.nulls_largest = $$.direction == Direction::ascending; };
direction:
  %empty { $$ = Direction::ascending; }
| ASC { $$ = Direction::ascending; }
| DESC { $$ = Direction::descending; };
limit: %empty {} | some_limit;
some_limit: LIMIT operand { $$ = $2; } | fetch operand rows ONLY { $$ = $2; };
offset: OFFSET operand { $$ = $2; } | OFFSET operand rows { $$ = $2; };
fetch: FETCH FIRST | FETCH NEXT;
rows: ROW | ROWS;

// Writes.

insert:
  insert_values
| insert_values ON DUPLICATE KEY IGNORE { $$ = $1; $$->on_duplicate = Insert::OnDuplicate::ignore; }
| insert_values ON DUPLICATE KEY UPDATE assignments
    { $$ = $1; $$->on_duplicate = Insert::OnDuplicate::update; $$->assignments = $6; }
| insert_into select { $$ = $1; $$->select = std::move(*$2); };
insert_values: insert_into VALUES value_rows { $$ = $1; $$->rows = $3; };
insert_into:
  INSERT INTO table_name target_columns { $$ = std::make_unique<Insert>(Insert{$3, $4}); }
| UPSERT INTO table_name target_columns
    { $$ = std::make_unique<Insert>(Insert{$3, $4}); $$->on_duplicate = Insert::OnDuplicate::merge; };
target_columns: %empty {} | "(" targets ")" { $$ = $2; };
targets: target { $$ = {$1}; } | targets "," target { $$ = followed_by($1, $3); };
target: column { $$ = {$1}; } | dynamic_column;
columns: column { $$ = {$1}; } | columns "," column { $$ = followed_by($1, $3); };
value_rows:
  "(" expressions ")" { $$.push_back($2); }
| value_rows "," "(" expressions ")" { $$ = followed_by($1, $4); };
assignments: assignment { $$ = {$1}; } | assignments "," assignment { $$ = followed_by($1, $3); };
assignment: column "=" expression { $$ = {$1, $3}; };

// Definitions.

definition:
  CREATE TABLE if_not_exists table_name "(" elements ")" options split_points {
    builder.table.if_not_exists = $3;
    builder.table.table = $4;
    builder.table.options = $8;
    builder.table.split_points = $9;
    $$ = defined(std::move(builder.table));
  }
| CREATE index_traits INDEX if_not_exists name ON table_name "(" index_keys ")" include where
  index_options {
    builder.index.if_not_exists = $4;
    builder.index.index = $5;
    builder.index.table = $7;
    builder.index.key = $9;
    builder.index.include = $11;
    builder.index.where = $12;
    $$ = defined(std::move(builder.index));
  }
| DROP TABLE if_exists table_name cascade { $$ = defined(DropTable{$4, $3}); }
| DROP INDEX if_exists name { $$ = defined(DropIndex{$4, {}, $3}); }
| DROP INDEX if_exists name ON table_name { $$ = defined(DropIndex{$4, $6, $3}); }
| ALTER INDEX if_exists name ON table_name index_state { $$ = defined(AlterIndex{$4, $6, $3, $7}); }
| ALTER INDEX if_exists name ON table_name REBUILD async
    { $$ = defined(AlterIndex{$4, $6, $3, IndexState::building, $8}); }
| ALTER TABLE table_name add if_not_exists column_definition no_more_columns {
    if (!builder.table.key.empty()) {
      engine::fail_at(@6.place, ErrorCode::unsupported, "a key column cannot be added");
    }
    $$ = defined(AddColumn{$3, std::move(builder.last_column()), $5});
  }
| ALTER TABLE table_name DROP COLUMN if_exists column no_more_columns
    { $$ = defined(DropColumn{$3, $7, $6}); }
| ALTER TABLE table_name SET some_options { $$ = defined(SetOptions{$3, $5}); }
| ALTER TABLE table_name SPLIT AT "(" expressions ")"
    { $$ = defined(Reshape{$3, Reshape::Kind::split_at, $7}); }
| ALTER TABLE table_name SPLIT INTO operand REGIONS
    { $$ = defined(Reshape{$3, Reshape::Kind::split_into, {$6}}); }
| TRUNCATE TABLE table_name { $$ = defined(Truncate{$3}); }
| ALTER TABLE table_name TRUNCATE REGION AT "(" expressions ")" { $$ = defined(Truncate{$3, $8}); }
| ALTER TABLE table_name MERGE AT "(" expressions ")"
    { $$ = defined(Reshape{$3, Reshape::Kind::merge_at, $7}); };

if_exists: %empty { $$ = false; } | IF EXISTS { $$ = true; };
if_not_exists: %empty { $$ = false; } | IF NOT EXISTS { $$ = true; };
async: %empty { $$ = false; } | ASYNC { $$ = true; };
add: ADD | ADD COLUMN;
// Phoenix's, for a table's views. Its indexes are dropped in any case.
cascade: %empty | CASCADE;
no_more_columns:
  %empty
| "," {
    engine::fail_at(@1.place, ErrorCode::unsupported,
                    "several columns in one ALTER TABLE are not supported; write one for each");
  };

elements: element | elements "," element;
element: column_definition | table_key;
column_definition:
  name type { builder.table.columns.push_back({{.name = $1.text, .type = $2}, @1.place}); }
| name "." name type
    { builder.table.columns.push_back({{.name = $3.text, .type = $4, .family = $1.text}, @1.place}); }
| column_definition NULL
| column_definition NOT NULL { builder.last_column().column.nullable = false; }
| column_definition DEFAULT operand { builder.last_column().default_value = $3; }
| column_definition PRIMARY KEY direction
    { builder.set_key({{column_at({builder.last_column().column.name, @2.place}), $4}}, @2); }
| column_definition table_key;
table_key:
  PRIMARY KEY "(" key_columns ")" { builder.set_key($4, @1); }
| CONSTRAINT name PRIMARY KEY "(" key_columns ")" { builder.set_key($6, @1); };
key_columns: key_column { $$ = {$1}; } | key_columns "," key_column { $$ = followed_by($1, $3); };
key_column: column direction { $$ = {$1, $2}; };

type:
  type_name { $$ = type_named(@1, {}); }
| type_name PRECISION { $$ = type_named(@1, {}); }
| type_name "(" NUMBER ")" { $$ = type_named(@1, {@3}); }
| type_name "(" NUMBER "," NUMBER ")" { $$ = type_named(@1, {@3, @5}); };
type_name: WORD | DATE | TIMESTAMP;

options: %empty {} | some_options;
some_options:
  option { $$ = {$1}; }
| some_options option { $$ = followed_by($1, $2); }
| some_options "," option { $$ = followed_by($1, $3); };
option: option_name "=" signed { $$ = {$1, $3}; };
option_name:
  WORD { $$ = {std::string(@1.text), @1.place}; }
| QUOTED_NAME { $$ = {unquoted(@1.text), @1.place}; };
split_points: %empty {} | SPLIT ON "(" expressions ")" { $$ = $4; };

index_traits:
  %empty
| LOCAL { builder.index.kind = IndexKind::local; }
| UNCOVERED
| SEARCH { builder.index.kind = IndexKind::search; }
| UNIQUE index_traits { builder.index.unique = true; }
| LOCAL UNIQUE { builder.index.kind = IndexKind::local; builder.index.unique = true; };
index_keys: index_key { $$ = {$1}; } | index_keys "," index_key { $$ = followed_by($1, $3); };
index_key: expression direction { $$ = {$1, $2}; };
include: %empty {} | INCLUDE "(" columns ")" { $$ = $3; };
index_options:
  %empty
| index_options ASYNC { builder.index.async = true; }
| index_options option { builder.index.options.push_back($2); }
| index_options "," option { builder.index.options.push_back($3); }
| index_options SPLIT ON {
    engine::fail_at(@2.place, ErrorCode::unsupported, "split points on an index are not supported");
  };
index_state:
  DISABLE { $$ = IndexState::disabled; }
| UNUSABLE { $$ = IndexState::inactive; }
| USABLE { $$ = IndexState::active; };

// Expressions.

expressions: expression { $$ = {$1}; } | expressions "," expression { $$ = followed_by($1, $3); };
arguments: %empty {} | expressions;

expression:
  conjunction
| expression OR conjunction { $$ = node_at(@2, Operation::disjunction, {$1, $3}); };
conjunction:
  negation
| conjunction AND negation { $$ = node_at(@2, Operation::conjunction, {$1, $3}); };
negation: predicate | NOT negation { $$ = node_at(@1, Operation::negation, {$2}); };

predicate:
  operand
| predicate comparison operand { $$ = node_at(@2, $2, {$1, $3}); }
| predicate IS not NULL { $$ = negated_if($3, node_at(@2, Operation::is_null, {$1})); }
| predicate not BETWEEN operand AND operand
    { $$ = negated_if($2, node_at(@3, Operation::between, {$1, $4, $6})); }
| predicate not LIKE operand { $$ = negated_if($2, node_at(@3, Operation::like, {$1, $4})); }
| predicate not LIKE operand ESCAPE operand
    { $$ = negated_if($2, node_at(@3, Operation::like, {$1, $4, $6})); }
| predicate not IN "(" arguments ")"
    { $$ = negated_if($2, node_at(@3, Operation::in_list, led_by($1, $5))); }
| predicate not IN "(" select ")"
    { $$ = negated_if($2, builder.subquery(Operation::in_subquery, @5, std::move(*$5), {$1})); };
not: %empty { $$ = false; } | NOT { $$ = true; };
comparison:
  "=" { $$ = Operation::equal; }
| "<>" { $$ = Operation::not_equal; }
| "<" { $$ = Operation::less; }
| "<=" { $$ = Operation::less_or_equal; }
| ">" { $$ = Operation::greater; }
| ">=" { $$ = Operation::greater_or_equal; };

operand:
  signed
| operand "||" operand { $$ = node_at(@2, Operation::concat, {$1, $3}); }
| operand "+" operand { $$ = node_at(@2, Operation::add, {$1, $3}); }
| operand "-" operand { $$ = node_at(@2, Operation::subtract, {$1, $3}); }
| operand "*" operand { $$ = node_at(@2, Operation::multiply, {$1, $3}); }
| operand "/" operand { $$ = node_at(@2, Operation::divide, {$1, $3}); }
| operand "%" operand { $$ = node_at(@2, Operation::remainder, {$1, $3}); };
signed: primary | "-" signed { $$ = minus_at(@1, $2); } | "+" signed { $$ = $2; };

primary:
  literal
| column
| "?" { $$ = builder.parameter(@1); }
| "(" expression ")" { $$ = $2; }
| "(" expression "," expressions ")" { $$ = node_at(@1, Operation::row, led_by($2, $4)); }
| "(" select ")" { $$ = builder.subquery(Operation::subquery, @2, std::move(*$2)); }
| EXISTS "(" select ")" { $$ = builder.subquery(Operation::exists, @3, std::move(*$3)); }
| name "(" arguments ")" { $$ = builder.call($1, $3); }
| name "(" ALL expression ")" { $$ = call_at($1, {$4}); }
| name "(" DISTINCT expression ")" { $$ = call_at($1, {$4}, true); }
| name "(" "*" ")" { $$ = call_on_star($1); }
| CAST "(" expression AS type ")" { $$ = node_at(@1, Operation::cast, {$3}, $5); }
| CASE whens otherwise END { $$ = node_at(@1, Operation::searched_case, followed_by($2, $3)); }
| CASE expression whens otherwise END
    { $$ = node_at(@1, Operation::simple_case, led_by($2, followed_by($3, $4))); };
whens:
  WHEN expression THEN expression { $$ = {$2, $4}; }
| whens WHEN expression THEN expression { $$ = followed_by(followed_by($1, $3), $5); };
otherwise: %empty { $$ = constant_at(@$, nullptr); } | ELSE expression { $$ = $2; };

literal:
  NULL { $$ = constant_at(@1, nullptr); }
| TRUE { $$ = constant_at(@1, true); }
| FALSE { $$ = constant_at(@1, false); }
| NUMBER { $$ = constant_at(@1, number_literal(@1)); }
| TEXT { $$ = constant_at(@1, unquoted(@1.text)); }
| BYTES { $$ = constant_at(@1, bytes_literal(@1)); }
| DATE TEXT { $$ = constant_at(@1, typed_literal(@2, Type::date())); }
| TIMESTAMP TEXT { $$ = constant_at(@1, typed_literal(@2, Type::timestamp())); };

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
