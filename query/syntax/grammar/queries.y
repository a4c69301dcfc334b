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
%type <JoinKind> join;
%type <Join> joining;
%type <SetOperation> set_operation;
%type <std::vector<Name>> names column_names;
%type <NamedQuery> named_query;
%type <std::vector<NamedQuery>> named_queries;
%type <std::shared_ptr<Source>> from sources joined source source_table;
%type <std::shared_ptr<Source>> unions intersections;
%type <std::unique_ptr<Select>> whole_query select sliced ordered unordered select_core set_term set_operand;

// tokens.cc gives these two only where they cannot be names.
%token WITH USING;
%token OUTER;
plain_word: OUTER;

whole_query: select | "(" select ")" { $$ = $2; };
select: sliced | WITH named_queries sliced { $$ = $3; $$->with = $2; };
named_queries:
  named_query { $$ = {$1}; }
| named_queries "," named_query { $$ = followed_by($1, $3); };
named_query: name column_names AS "(" select ")"
  { $$ = {$1, $2, $5, @5.text.size()}; $$.depth = depth_around(*$$.select, @5.place); };
column_names: %empty {} | "(" names ")" { $$ = $2; };
names: name { $$ = {$1}; } | names "," name { $$ = followed_by($1, $3); };

sliced:
  ordered limit
    { $$ = $1; $$->limit = $2; }
| ordered limit offset
    { $$ = $1; $$->limit = $2; $$->offset = $3; }
| ordered limit offset some_limit
    { $$ = $1; if ($2) error(@4, "a query has one LIMIT"); $$->offset = $3; $$->limit = $4; };
ordered: unordered order_by { $$ = $1; $$->order_by = $2; };
unordered: select_core | unions { $$ = all_of($1); } | intersections { $$ = all_of($1); };

unions:
  set_term set_operation set_term { $$ = combined(@2, compound_of(@1, $1), $2, $3); }
| unions set_operation set_term { $$ = combined(@2, $1, $2, $3); };
set_operation:
  UNION ALL { $$ = SetOperation::union_all; }
| UNION { $$ = SetOperation::union_distinct; }
| UNION DISTINCT { $$ = SetOperation::union_distinct; }
| EXCEPT { $$ = SetOperation::except; };
set_term: set_operand | intersections { $$ = all_of($1); };
intersections:
  set_operand INTERSECT set_operand
    { $$ = combined(@2, compound_of(@1, $1), SetOperation::intersect, $3); }
| intersections INTERSECT set_operand { $$ = combined(@2, $1, SetOperation::intersect, $3); };
set_operand: select_core | "(" select ")" { $$ = $2; };

select_core: SELECT hints distinct items from where group_by having
  { $$ = std::make_unique<Select>(Select{$3, $4, $5, $2, $6, $7, $8}); };

hints: %empty {} | HINT { $$ = hints_in(@1); };
distinct: %empty { $$ = false; } | ALL { $$ = false; } | DISTINCT { $$ = true; };

items: item { $$ = {$1}; } | items "," item { $$ = followed_by($1, $3); };
item:
  "*" { $$ = {nullptr, {"", @1.place}}; }
| name "." "*" { $$ = {nullptr, $1}; }
| name "." name "." "*" { $$ = {nullptr, {$1.text + "." + $3.text, @1.place}}; }
| expression alias { $$ = item_at(@1, $1, $2); };

from: %empty {} | FROM sources { $$ = $2; };
sources: joined | sources "," joined { $$ = join_at(@2, {JoinKind::inner, $1}, $3); };
joined:
  source
| joined CROSS JOIN source { $$ = join_at(@2, join_after($1, JoinKind::inner), $4); }
| joining source ON expression { Join join = $1; join.on = $4; $$ = join_at(@2, join, $2); }
| joining source USING "(" names ")"
    { Join join = $1; join.using_columns = $5; $$ = join_at(@2, join, $2); };
joining: joined join { $$ = join_after($1, $2); };
join:
  JOIN { $$ = JoinKind::inner; }
| INNER JOIN { $$ = JoinKind::inner; }
| LEFT outer JOIN { $$ = JoinKind::left; }
| RIGHT outer JOIN { $$ = JoinKind::right; }
| FULL outer JOIN { $$ = JoinKind::full; };
outer: %empty | OUTER;
source:
  source_table alias { $$ = $1; $$->alias = $2; }
| source_table FOR SYSTEM_TIME system_time alias
    { $$ = $1; std::get<NamedSource>($$->body).time = $4; $$->alias = $5; }
| "(" select ")" alias column_names { $$ = subquery_at(@2, $2, $4, $5); }
| "(" sources ")" { $$ = $2; };
source_table:
  table_name { $$ = std::make_shared<Source>(Source{NamedSource{$1}, @1.place}); }
| table_name "(" dynamic_columns ")"
    { $$ = std::make_shared<Source>(Source{NamedSource{$1, $3}, @1.place}); };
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
