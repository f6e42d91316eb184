#include <stdio.h>

#include "sqlite3.h"

static const char script[] =
    "CREATE TABLE item(id INTEGER PRIMARY KEY, kind INT, weight REAL, label TEXT);"
    "WITH RECURSIVE n(i, h) AS (SELECT 1, 13 UNION ALL"
    "  SELECT i + 1, (h * 1103515245 + 12345) % 2147483648 FROM n WHERE i < 60000)"
    "  INSERT INTO item SELECT i, h % 97 - 40, h / 1024.0, printf('%x-%d', h, h >> 20) FROM n;"
    "CREATE INDEX by_label ON item(label); CREATE INDEX by_kind ON item(kind, weight);"
    "SELECT kind, count(*), sum(id), round(avg(weight), 3), max(label) FROM item"
    "  GROUP BY kind ORDER BY 2 DESC, 1 LIMIT 5;"
    "SELECT count(*) FROM item a JOIN item b ON b.id = a.id + a.kind WHERE b.label LIKE '%a_-1%';"
    "UPDATE item SET label = upper(substr(label, 2)) || kind WHERE id % 3 = 0;"
    "DELETE FROM item WHERE kind BETWEEN -10 AND 10;"
    "SELECT id, rank() OVER (ORDER BY weight), sum(kind) OVER (ORDER BY id ROWS 9 PRECEDING)"
    "  FROM item ORDER BY label, id LIMIT 5;"
    "SELECT date('2000-02-28', '+400 days'), json_extract('{\"a\":[1,-2.5e3]}', '$.a[1]'),"
    "  hex('caf\xc3\xa9'), -9223372036854775807 / -3, length(group_concat(label)) FROM item;"
    "VACUUM; PRAGMA integrity_check;";

static int print_row(void *unused, int count, char **values, char **names) {
  for (int column = 0; column < count; column++)
    printf("%s%c", values[column] ? values[column] : "NULL", column + 1 < count ? '|' : '\n');
  return 0;
}

int main(void) {
  sqlite3 *database;
  char *error = "cannot open the database";
  if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, print_row, 0, &error)) {
    puts(error);
    return 1;
  }
  return sqlite3_close(database);
}
