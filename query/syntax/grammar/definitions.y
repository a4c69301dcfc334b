// Definitions.

%type <bool> if_exists if_not_exists async;
%type <IndexState> index_state;
%type <Type> type;
%type <Name> option_name;
%type <Nodes> include split_points;
%type <SortKey> key_column index_key;
%type <std::vector<SortKey>> key_columns index_keys;
%type <Option> option;
%type <std::vector<Option>> options some_options;
%type <std::unique_ptr<Definition>> definition;

statement: definition { builder.statement.body = std::move(*$1); };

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
