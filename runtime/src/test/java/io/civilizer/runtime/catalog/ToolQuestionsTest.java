package io.civilizer.runtime.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.SessionOptions;
import io.civilizer.runtime.session.StatementOutcome;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Asks, in our own words but with the same tables, functions and forms, what tools are recorded to
 * ask of PostgreSQL's catalog. The records are the introspection tests of cube-js/cube, and the
 * sources of Metabase, Grafana and DBeaver. The tools themselves are not run.
 */
class ToolQuestionsTest {
  private static TestWorkspace workspace;

  @BeforeAll
  static void fill(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "customers.csv", "customer_id,city", 60, row -> (1001 + 7 * row) + ",town " + row % 5);
    workspace.generate(
        "orders.csv",
        "order_id,customer_id",
        200,
        row -> (50_001 + row) + "," + (1001 + 7 * (row * 11 % 60)));
    workspace.index();
    workspace.run("CREATE VIEW cities AS SELECT city FROM customers");
  }

  @Test
  void aRegclassIsAnOidWhereItIsComparedAndANameWhereItIsShown() throws SQLException {
    asks(
        """
        SELECT oid::regclass, relnamespace::regnamespace, oid = 'FILES."orders"'::regclass,
          oid::regclass = 'files.orders', oid IN (SELECT to_regclass('orders') UNION ALL VALUES ('customers'::regclass)),
          ('files.' || relname)::regclass::oid = oid, to_regclass('nothing'), to_regclass(relname || 's') IS NULL,
          'varchar(3)[]'::regtype, to_regtype('int')::oid, 'pg_catalog.array_in'::regproc::oid, relowner::regrole
        FROM pg_class WHERE relname = 'orders'
        """,
        "orders|files|true|true|true|true|null|true|character varying[]|23|750|ana");
  }

  @Test
  void theSubscriptsOfAVectorBeginAtZero() throws SQLException {
    asks(
        """
        SELECT indkey[0], indkey[1], indoption[0], array_lower(indkey, 1), indkey::text, pg_get_indexdef(indexrelid, 1, true)
        FROM pg_index WHERE indrelid = 'customers'::regclass
        """,
        "1|null|0|0|1|customer_id");
  }

  @Test
  void powerBiLoadsTheTypesAsNpgsqlDoes() throws SQLException {
    asks(
        """
        /*** types, with arrays after their elements ***/
        SELECT s.nspname, t.typname, t.oid, t.typbasetype,
          CASE WHEN p.proname = 'array_recv' THEN 'a' ELSE t.typtype END AS type,
          CASE WHEN p.proname = 'array_recv' THEN t.typelem WHEN t.typtype = 'r' THEN rngsubtype ELSE 0 END AS elemoid,
          CASE WHEN p.proname IN ('array_recv', 'oidvectorrecv') THEN 3 WHEN t.typtype = 'r' THEN 2 ELSE 0 END AS ord
        FROM pg_type AS t
        JOIN pg_namespace AS s ON (s.oid = t.typnamespace)
        JOIN pg_proc AS p ON p.oid = t.typreceive
        LEFT OUTER JOIN pg_class AS c ON (c.oid = t.typrelid)
        LEFT OUTER JOIN pg_type AS e ON (e.oid = t.typelem)
        LEFT OUTER JOIN pg_range ON (pg_range.rngtypid = t.oid)
        WHERE (t.typtype IN ('b', 'r', 'e', 'd') OR (t.typtype = 'c' AND c.relkind = 'c')) AND t.typname LIKE '%int4'
        ORDER BY ord
        """,
        "pg_catalog|int4|23|0|b|0|0", "pg_catalog|_int4|1007|0|a|23|3");
    asks(
        """
        SELECT pg_type.oid, enumlabel FROM pg_enum JOIN pg_type ON pg_type.oid = enumtypid ORDER BY oid, enumsortorder
        """);
  }

  @Test
  void powerBiReadsTheCharacterSetAndTheForeignKeys() throws SQLException {
    asks("select character_set_name from INFORMATION_SCHEMA.character_sets", "UTF8");
    asks(
        """
        select pk.TABLE_NAME as PK_TABLE_NAME, pk.COLUMN_NAME, fk.COLUMN_NAME, fk.ORDINAL_POSITION as ORDINAL
        from (select distinct constraint_schema, constraint_name, unique_constraint_schema, unique_constraint_name
            from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS) link
          inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE fk
            on link.CONSTRAINT_SCHEMA = fk.CONSTRAINT_SCHEMA and link.CONSTRAINT_NAME = fk.CONSTRAINT_NAME
          inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE pk
            on link.UNIQUE_CONSTRAINT_SCHEMA = pk.CONSTRAINT_SCHEMA and link.UNIQUE_CONSTRAINT_NAME = pk.CONSTRAINT_NAME
        where fk.TABLE_SCHEMA = 'files' and fk.TABLE_NAME = 'orders' and pk.ORDINAL_POSITION = fk.ORDINAL_POSITION
        """,
        "customers|customer_id|customer_id|1");
  }

  @Test
  void powerBiReadsThePrimaryKeys() throws SQLException {
    asks(
        """
        select k.CONSTRAINT_SCHEMA || '/' || k.CONSTRAINT_NAME, u.COLUMN_NAME, u.ORDINAL_POSITION
        from INFORMATION_SCHEMA.table_constraints k inner join INFORMATION_SCHEMA.key_column_usage u
          on k.CONSTRAINT_NAME = u.CONSTRAINT_NAME and k.TABLE_SCHEMA = u.TABLE_SCHEMA and k.TABLE_NAME = u.TABLE_NAME
        where k.TABLE_NAME = 'orders' and k.CONSTRAINT_TYPE in ('PRIMARY KEY', 'UNIQUE')
        order by k.CONSTRAINT_SCHEMA || '/' || k.CONSTRAINT_NAME, u.ORDINAL_POSITION
        """,
        "files/orders_pkey|order_id|1");
  }

  @Test
  void excelReadsTheSizesOfColumnsFromWholeRows() throws SQLException {
    asks(
        """
        SELECT col.attname AS Position,
          (information_schema._pg_numeric_precision(information_schema._pg_truetypid(col .*, kind.*),
            information_schema._pg_truetypmod(col.*, kind.*)))::information_schema.cardinal_number AS Precision,
          information_schema._pg_numeric_scale(information_schema._pg_truetypid(col, kind), atttypmod) AS Scale,
          EXISTS (SELECT NULL FROM pg_constraint k WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (k.conkey)) AS isnull,
          serial.relname AS Table
        FROM pg_attribute col JOIN pg_type kind ON kind.oid = atttypid
          LEFT OUTER JOIN (pg_depend JOIN pg_class serial ON objid = serial.oid AND classid = 'pg_class'::regclass::oid)
            ON refobjid = attrelid AND refobjsubid = attnum
        WHERE attrelid = 'customers'::regclass AND attisdropped IS FALSE AND attname::varchar NOT LIKE E'pg\\\\_%'
        ORDER BY attnum
        """,
        "customer_id|64|0|true|null", "city|null|null|false|null");
    asks(
        """
        SELECT information_schema._pg_numeric_precision(t, m), information_schema._pg_numeric_precision_radix(t, m),
          information_schema._pg_numeric_scale(t, m), information_schema._pg_datetime_precision(t, m),
          information_schema._pg_char_max_length(t, m)
        FROM (VALUES (701, -1), (1043, 24), (1082, -1), (1114, -1), (1184, 3), (1700, -1), (1700, 655366)) v (t, m)
        ORDER BY t, m
        """,
        "53|2|null|null|null",
        "null|null|null|null|20",
        "null|null|null|0|null",
        "null|null|null|6|null",
        "null|null|null|3|null",
        "null|10|null|null|null",
        "10|10|2|null|null");
  }

  @Test
  void excelFindsTheKeyOfAForeignKeyByItsColumns() throws SQLException {
    asks(
        """
        SELECT target.conname AS Constraint FROM pg_constraint link
          JOIN pg_constraint target ON (link.confrelid = target.conrelid AND link.confkey = target.conkey)
        WHERE link.contype = 'f' AND link.oid::varchar LIKE '%'
        """,
        "customers_pkey");
  }

  @Test
  void olderDriversFindTheKeyOfAForeignKeyByItsDependency() throws SQLException {
    asks(
        """
        SELECT k.contype, i.relname FROM pg_depend d, pg_constraint k, pg_class i
        WHERE (d.classid, d.objid) = ('pg_constraint'::regclass::oid, k.oid)
          AND d.refclassid = 'pg_class'::regclass::oid AND d.refobjid = i.oid
        """,
        "f|customers_pkey");
  }

  @Test
  void anArrayOfNamesIsComparedByItsOids() throws SQLException {
    asks(
        """
        SELECT attname, atttypid = ANY ('{int,int8}'::regtype[]), atttypid::regtype <> ALL (ARRAY['text']::regtype[]),
          atttypid = ANY ('{}'::regtype[]), ('{int8}'::regtype[])[1]
        FROM pg_attribute WHERE attrelid = ANY ('{customers}'::regclass[]) ORDER BY attnum
        """,
        "customer_id|true|true|false|bigint",
        "city|false|false|false|bigint");
  }

  @Test
  void theTimeZonesAreListed() throws SQLException {
    asks(
        "SELECT abbrev, utc_offset::text, is_dst FROM pg_timezone_names WHERE name = 'Asia/Tokyo'",
        "JST|09:00:00|false");
  }

  @Test
  void tableauReadsColumnsAndKeys() throws SQLException {
    asks(
        """
        select a.attname, t.typname, a.attnum, c.relhasrules, c.relkind, pg_get_expr(d.adbin, d.adrelid),
          case t.typtype when 'd' then t.typbasetype else 0 end
        from (((pg_catalog.pg_class c inner join pg_catalog.pg_namespace n
            on n.oid = c.relnamespace and c.relname like E'customers' and n.nspname like E'files')
          inner join pg_catalog.pg_attribute a on (not a.attisdropped) and a.attnum > 0 and a.attrelid = c.oid)
          inner join pg_catalog.pg_type t on t.oid = a.atttypid)
          left outer join pg_attrdef d on a.atthasdef and d.adrelid = a.attrelid and d.adnum = a.attnum
        order by n.nspname, c.relname, attnum
        """,
        "customer_id|int8|1|false|r|null|0",
        "city|text|2|false|r|null|0");
    asks(
        """
        select ta.attname, ia.attnum
        from pg_catalog.pg_attribute ta, pg_catalog.pg_attribute ia, pg_catalog.pg_class tc, pg_catalog.pg_index i
        where tc.relname = 'orders' and tc.oid = i.indrelid and i.indisprimary = 't' and ia.attrelid = i.indexrelid
          and ta.attrelid = i.indrelid and ta.attnum = i.indkey[ia.attnum - 1]
        """,
        "order_id|1");
    asks(
        """
        select 'civilizer'::name as "PKTABLE_CAT", target.relname, a.attname, i::int2 as "KEY_SEQ",
          case ref.confdeltype when 'c' then 0::int2 else 3::int2 end
        from (select k.*, generate_series(array_lower(conkey, 1), array_upper(conkey, 1)) as i
            from pg_catalog.pg_constraint k where contype = 'f' and conrelid = 'orders'::regclass) ref
          inner join pg_catalog.pg_class target on target.oid = ref.confrelid
          inner join pg_catalog.pg_attribute a on a.attrelid = target.oid and a.attnum = confkey[i]
        """,
        "civilizer|customers|customer_id|1|3");
  }

  @Test
  void metabaseReadsTablesWithTheirRightsAndComments() throws SQLException {
    asks(
        """
        WITH rights AS (
          SELECT t.schemaname, t.objectname,
            pg_catalog.has_any_column_privilege(current_user,
              '"' || replace(t.schemaname, '"', '""') || '"."' || replace(t.objectname, '"', '""') || '"', 'select') AS select,
            pg_catalog.has_table_privilege(current_user, '"' || t.schemaname || '"."' || t.objectname || '"', 'delete') AS delete
          FROM (SELECT schemaname, tablename AS objectname FROM pg_catalog.pg_tables
            UNION SELECT schemaname, viewname FROM pg_catalog.pg_views
            UNION SELECT schemaname, matviewname FROM pg_catalog.pg_matviews) t
          WHERE t.schemaname !~ '^pg_' AND t.schemaname NOT IN ('information_schema', 'linkage')
            AND pg_catalog.has_schema_privilege(current_user, t.schemaname, 'usage'))
        SELECT r.objectname, r.select, r.delete FROM rights r ORDER BY 1
        """,
        "cities|true|false",
        "customers|true|false",
        "orders|true|false");
    asks(
        """
        SELECT c.column_name, c.udt_name, c.ordinal_position - 1,
          col_description(CAST(CAST(format('%I.%I', CAST(c.table_schema AS text), CAST(c.table_name AS text)) AS regclass) AS oid),
            c.ordinal_position) IS NOT NULL,
          column_default IS NOT NULL AND column_default LIKE '%nextval(%' OR is_identity <> 'NO'
        FROM information_schema.columns c WHERE c.table_schema !~ '^information_schema|pg_' AND c.table_name = 'customers'
        ORDER BY 3
        """,
        "customer_id|int8|0|true|false", "city|text|1|true|false");
    asks(
        """
        SELECT fk.relname, fa.attname, pk.relname
        FROM pg_constraint c JOIN pg_class fk ON c.conrelid = fk.oid JOIN pg_class pk ON c.confrelid = pk.oid
          JOIN pg_attribute fa ON c.conrelid = fa.attrelid
        WHERE c.contype = 'f'::char AND fa.attnum = ANY(c.conkey)
        """,
        "orders|customer_id|customers");
  }

  @Test
  void metabaseReadsTheFirstColumnOfEachIndexAndTheRowCounts() throws SQLException {
    asks(
        """
        SELECT TRIM(BOTH '"' FROM PG_CATALOG.PG_GET_INDEXDEF("k"."id", "k"."place", FALSE)), NULLIF("s"."n_live_tup", 0)
        FROM (SELECT "indrelid", "indexrelid" AS "id", (INFORMATION_SCHEMA._PG_EXPANDARRAY("indkey"))."n" AS "place"
            FROM "pg_catalog"."pg_index" WHERE PG_CATALOG.PG_GET_EXPR("indpred", "indrelid") IS NULL) AS "k"
          LEFT JOIN "pg_stat_user_tables" AS "s" ON "s"."relid" = "k"."indrelid"
        WHERE "k"."place" = 1 ORDER BY 1
        """,
        "customer_id|60",
        "order_id|200");
  }

  @Test
  void grafanaReadsTheVersionTheSearchPathAndColumns() throws SQLException {
    asks("SELECT current_setting('server_version_num')::int / 10000", "15");
    asks("SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'");
    asks(
        """
        SELECT CASE WHEN trim(s[i]) = '"$user"' THEN user ELSE trim(s[i]) END
        FROM generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1),
            array_upper(string_to_array(current_setting('search_path'), ','), 1)) AS i,
          string_to_array(current_setting('search_path'), ',') s
        ORDER BY i
        """,
        "ana",
        "public");
    asks(
        """
        SELECT quote_ident(column_name) AS "column" FROM information_schema.columns
        WHERE CASE WHEN array_length(parse_ident('files.orders'), 1) = 2
          THEN quote_ident(table_schema) = (parse_ident('files.orders'))[1] AND quote_ident(table_name) = (parse_ident('files.orders'))[2]
          ELSE quote_ident(table_name) = 'files.orders' END
        ORDER BY 1
        """,
        "customer_id",
        "order_id");
  }

  @Test
  void dbeaverReadsSchemasTablesKeysAndViews() throws SQLException {
    asks(
        """
        SELECT n.nspname, d.description, current_schema(), session_user FROM pg_catalog.pg_namespace n
        LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid = n.oid AND d.objsubid = 0 AND d.classoid = 'pg_namespace'::regclass
        WHERE nspname = 'files'
        """,
        "files|null|public|ana");
    asks(
        """
        SELECT c.relname, d.description = obj_description(c.oid, 'pg_class'), pg_catalog.pg_get_expr(c.relpartbound, c.oid) AS partition_expr,
          pg_catalog.pg_get_partkeydef(c.oid) AS partition_key, pg_catalog.pg_total_relation_size(c.oid)
        FROM pg_catalog.pg_class c
        LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = 0 AND d.classoid = 'pg_class'::regclass
        WHERE c.relnamespace = 'files'::regnamespace AND c.relkind NOT IN ('i', 'I', 'c') ORDER BY 1
        """,
        "customers|true|null|null|null",
        "orders|true|null|null|null");
    asks(
        """
        SELECT pg_catalog.pg_get_constraintdef(c.oid, true) FROM pg_catalog.pg_constraint c
        INNER JOIN pg_catalog.pg_class t ON t.oid = c.conrelid WHERE t.relname = 'orders' ORDER BY c.contype
        """,
        "FOREIGN KEY (customer_id) REFERENCES files.customers(customer_id)",
        "PRIMARY KEY (order_id)");
    asks("SELECT pg_get_viewdef('cities'::regclass, true)", "SELECT city FROM customers");
    asks(
        """
        SELECT format_type(nullif(t.typbasetype, 0), t.typtypmod) AS base_type_name FROM pg_catalog.pg_type t WHERE t.oid = 23
        """,
        "null");
    asks(
        """
        SELECT string_agg(word, ',') ~ 'qualify' FROM pg_catalog.pg_get_keywords() WHERE word <> ALL ('{a,select}'::text[])
        """,
        "true");
  }

  @Test
  void aLimitedUsersFunctionsKnowNothingOfAnotherSource() throws SQLException {
    String table = workspace.value("SELECT 'orders'::regclass::oid");
    String key = workspace.value("SELECT oid FROM pg_constraint WHERE contype = 'f'");
    String query =
        "SELECT nullif(t::regclass::text, t::text), obj_description(t), col_description(t, 1), pg_get_constraintdef(k), has_table_privilege(t, 'SELECT'), to_regclass('files.orders'), to_regnamespace('files') FROM (VALUES (%s, %s)) v (t, k)"
            .formatted(table, key);
    assertThat(firstRow(query, Rights.ALL)).hasSize(7).doesNotContainNull();
    assertThat(firstRow(query, Rights.only(List.of("other")))).containsOnlyNulls();
  }

  private static Object[] firstRow(String query, Rights rights) {
    try (Session session =
        new Session(new Workspace(workspace.folder), SessionOptions.of(Map.of()).with(rights))) {
      return ((StatementOutcome.Rows) session.execute(query, List.of(), true, new Cancellation()))
          .cursor()
          .toList()
          .get(0);
    }
  }

  private static void asks(String query, String... rows) throws SQLException {
    assertThat(workspace.rows(query, "user=ana")).as(query).containsExactly(rows);
  }
}
