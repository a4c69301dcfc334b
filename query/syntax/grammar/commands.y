// SHOW, and what changes the session.

%type <bool> read_only;

statement:
  SHOW TABLES { builder.statement.body = Show{Show::Kind::tables}; }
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
