import java.math.BigDecimal;
import java.sql.*;
import java.util.Objects;
import java.util.concurrent.FutureTask;

/** Takes a URL, whose store has the table t, and the statement that makes the table `every`. */
public class JdbcCheck {
  public static void main(String[] arguments) throws Exception {
    try (Connection db = DriverManager.getConnection(arguments[0]);
        Connection other = DriverManager.getConnection(arguments[0])) {
      expect(true, db.isValid(60));
      expect(Connection.TRANSACTION_SERIALIZABLE, db.getTransactionIsolation());
      db.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      db.createStatement().execute(arguments[1]);
      db.createStatement().execute("CREATE LOCAL INDEX by_s ON every (s)");
      writeEveryType(db);
      queryDuringSplits(db, other);
      db.setAutoCommit(false);
      fetchInParts(db);
      retryConflict(db, other);
    }
    System.out.println("passed");
  }

  static void expect(Object wanted, Object got) {
    if (!Objects.deepEquals(wanted, got)) throw new AssertionError(got + " is not " + wanted);
  }

  static long number(ResultSet rows) throws SQLException {
    expect(true, rows.next());
    return rows.getLong(1);
  }

  /** From its fifth run on, the driver names a statement and asks for binary results. */
  static void writeEveryType(Connection db) throws SQLException {
    PreparedStatement insert = db.prepareStatement("INSERT INTO every VALUES (?,?,?,?,?,?,?,?,?)");
    expect(Types.DATE, insert.getParameterMetaData().getParameterType(6));
    PreparedStatement select = db.prepareStatement("SELECT * FROM every WHERE id = ?");
    for (long id = 0; id < 8; ++id) {
      Object[] row = {
        id, true, -7, 0.1, new BigDecimal("-12345678901234567890.0123456789"),
        Date.valueOf("2024-02-29"), Timestamp.valueOf("2024-02-29 01:00:00.000001"),
        "bl\u00e5b\u00e6r?", new byte[] {0, -1}
      };
      if (id % 3 == 2) java.util.Arrays.fill(row, 1, row.length, null);
      for (int i = 0; i < row.length; ++i) insert.setObject(i + 1, row[i]);
      expect(1, insert.executeUpdate());
      select.setLong(1, id);
      ResultSet rows = select.executeQuery();
      expect(true, rows.next());
      for (int i = 0; i < row.length; ++i) expect(row[i], rows.getObject(i + 1));
    }
    PreparedStatement update = db.prepareStatement("UPDATE every SET i = 0 WHERE id < ?");
    for (int end : new int[] {2, 5}) {
      update.setInt(1, end);
      update.addBatch();
    }
    expect(new int[] {2, 5}, update.executeBatch());
  }

  static void queryDuringSplits(Connection db, Connection other) throws Exception {
    PreparedStatement sum = db.prepareStatement("SELECT SUM(id) FROM t WHERE kind = ?");
    sum.setInt(1, 3);
    for (int i = 0; i < 6; ++i) expect(49800L, number(sum.executeQuery()));
    FutureTask<Void> splits = new FutureTask<>(() -> {
      for (int point = 100; point < 1000; point += 100)
        other.createStatement().execute("ALTER TABLE t SPLIT AT (" + point + ")");
      return null;
    });
    new Thread(splits).start();
    while (!splits.isDone()) expect(49800L, number(sum.executeQuery()));
    splits.get();
    expect(49800L, number(sum.executeQuery()));
  }

  static void fetchInParts(Connection db) throws SQLException {
    Statement all = db.createStatement();
    all.setFetchSize(64);
    ResultSet rows = all.executeQuery("SELECT id FROM t");
    for (long id = 0; id < 1000; ++id) expect(id, number(rows));
    expect(false, rows.next());
    db.commit();
  }

  static void retryConflict(Connection db, Connection other) throws SQLException {
    String read = "SELECT kind FROM t WHERE id = 1";
    int conflicts = 0;
    for (boolean done = false; !done; ) {
      long kind = number(db.createStatement().executeQuery(read));
      if (conflicts == 0) other.createStatement().execute("UPDATE t SET kind = 50 WHERE id = 1");
      db.createStatement().execute("UPDATE t SET kind = " + (kind + 1) + " WHERE id = 1");
      try {
        db.commit();
        done = true;
      } catch (SQLException failure) {
        expect("40001", failure.getSQLState());
        expect(1, ++conflicts);
      }
    }
    expect(51L, number(other.createStatement().executeQuery(read)));
  }
}
