// Writes.

%type <Nodes> columns;
%type <std::vector<Nodes>> value_rows;
%type <TypedName> target;
%type <std::vector<TypedName>> targets;
%type <Assignment> assignment;
%type <std::vector<Assignment>> assignments;
%type <std::unique_ptr<Insert>> insert insert_into insert_table insert_named insert_values;

insert:
  insert_values
| insert_values ON DUPLICATE KEY IGNORE { $$ = $1; $$->on_duplicate = Insert::OnDuplicate::ignore; }
| insert_values ON DUPLICATE KEY UPDATE assignments
    { $$ = $1; $$->on_duplicate = Insert::OnDuplicate::update; $$->assignments = $6; }
| insert_table whole_query { $$ = $1; $$->select = std::move(*$2); }
| insert_named whole_query { $$ = $1; $$->select = std::move(*$2); };
insert_values: insert_into VALUES value_rows { $$ = $1; $$->rows = $3; };
insert_into: insert_table | insert_named;
insert_named: insert_table "(" targets ")" { $$ = $1; $$->columns = $3; };
insert_table:
  INSERT INTO table_name { $$ = std::make_unique<Insert>(Insert{$3}); }
| UPSERT INTO table_name
    { $$ = std::make_unique<Insert>(Insert{$3}); $$->on_duplicate = Insert::OnDuplicate::merge; };
targets: target { $$ = {$1}; } | targets "," target { $$ = followed_by($1, $3); };
target: column { $$ = {$1}; } | dynamic_column;
columns: column { $$ = {$1}; } | columns "," column { $$ = followed_by($1, $3); };
value_rows:
  "(" expressions ")" { $$.push_back($2); }
| value_rows "," "(" expressions ")" { $$ = followed_by($1, $4); };
assignments: assignment { $$ = {$1}; } | assignments "," assignment { $$ = followed_by($1, $3); };
assignment: column "=" expression { $$ = {$1, $3}; };
