// Queries.

%type <bool> distinct;
%type <Direction> direction;
%type <Hints> hints;
%type <NodePtr> where having limit some_limit offset;
%type <Nodes> group_by;
%type <SortKey> sort_key;
%type <std::vector<SortKey>> order_by sort_keys;
%type <TypedName> dynamic_column;
%type <std::vector<TypedName>> dynamic_columns;
%type <SystemTime> system_time;
%type <SelectItem> item;
%type <std::vector<SelectItem>> items;
%type <std::unique_ptr<Selection>> from source source_table;
%type <std::unique_ptr<Select>> select select_core;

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

primary:
  "(" select ")" { $$ = builder.subquery(Operation::subquery, @2, std::move(*$2)); }
| EXISTS "(" select ")" { $$ = builder.subquery(Operation::exists, @3, std::move(*$3)); };
predicate:
  predicate not IN "(" select ")"
    { $$ = negated_if($2, builder.subquery(Operation::in_subquery, @5, std::move(*$5), {$1})); };
