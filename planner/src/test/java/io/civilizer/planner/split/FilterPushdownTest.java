package io.civilizer.planner.split;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.DIVIDE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LIKE;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.source.SourceScan;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

/** The rules that take a condition towards its source, and into it. */
class FilterPushdownTest extends ShopFixture {
  @Test
  void aScanBecomesALeafOfItsSource() {
    queries.assertRewrites(
        new ScanAtSource(queries.catalog()), scan("people"), "people", "crm{people}");
  }

  @Test
  void aColumnThatRepairsWidenedIsCastFromTheSourcesOwnType() {
    SourceScan stored = scan("people");
    RelNode widened =
        stored.as(stored.schema().withColumns(List.of(Column.text("pid"), Column.text("name"))));
    queries.assertRewrites(
        new ScanAtSource(queries.catalog()),
        widened,
        "people",
        "Project[CAST(pid), name](crm{people})");
  }

  @Test
  void aSourceGetsTheConditionsThatItTakesAndTheRestStay() {
    atSource("customers").filter(is("city", LIKE, "O%"), is("cid", GREATER_THAN, 1L));
    queries.assertRewrites(
        new PushFilterIntoSource(),
        plan.build(),
        "Filter[city LIKE 'O%' AND cid > 1](shop{customers})",
        "Filter[city LIKE 'O%'](shop{Filter[cid > 1](customers)})");
  }

  @Test
  void aFilterStaysIfItsSourceDeclines() {
    shop.takeOnlyScans();
    queries.assertDeclines(
        new PushFilterIntoSource(), atSource("customers").filter(is("cid", 1L)).build());
  }

  @Test
  void aSourceIsNotOfferedAnotherSourcesSubquery() {
    queries.assertDeclines(
        new PushFilterIntoSource(), atSource("customers").filter(amongPeople()).build());
  }

  @Test
  void plainConditionsGoBelowASubquery() {
    atSource("customers").filter(amongPeople(), is("city", "Oslo"));
    queries.assertRewrites(
        new SeparateSubQueriesFromFilter(),
        plan.build(),
        "Filter[cid IN (Project[pid](people)) AND city = 'Oslo'](shop{customers})",
        "Filter[cid IN (Project[pid](people))](Filter[city = 'Oslo'](shop{customers}))");
    queries.assertDeclines(
        new SeparateSubQueriesFromFilter(), atSource("customers").filter(amongPeople()).build());
  }

  @Test
  void eachConditionOverAnInnerJoinMovesToItsSide() {
    atSource("orders", "people");
    join("buyer", "pid").filter(is("name", "Ann"), is("amount", GREATER_THAN, 10L));
    assertMoves(
        "Filter[name = 'Ann' AND amount > 10](Join[buyer = pid](shop{orders}, crm{people}))",
        "Join[buyer = pid](Filter[amount > 10](shop{orders}), Filter[name = 'Ann'](crm{people}))");
  }

  @Test
  void aTestForTheNullsOfAnOuterJoinStaysAboveIt() {
    atSource("orders", "people");
    join(JoinRelType.LEFT, "buyer", "pid").filter(plan.isNull(plan.field("name")));
    String text = "Filter[IS NULL(name)](Join[LEFT buyer = pid](shop{orders}, crm{people}))";
    assertMoves(text, text);
  }

  @Test
  void aConditionOnAGroupsKeyPassesTheAggregateAndOneOnItsCountDoesNot() {
    atSource("orders").aggregate(plan.groupKey("buyer"), plan.count().as("n"));
    plan.filter(is("buyer", 1L), is("n", 2L));
    assertMoves(
        "Filter[buyer = 1 AND n = 2](Aggregate[buyer, COUNT()](shop{orders}))",
        "Filter[n = 2](Aggregate[buyer, COUNT()](Filter[buyer = 1](shop{orders})))");
  }

  @Test
  void aConditionPassesAUnionAndItsProjections() {
    atSource("customers").project(plan.field("cid"));
    atSource("people").project(plan.field("pid"));
    plan.union(true).filter(is("cid", 2L));
    assertMoves(
        "Filter[cid = 2](Union[](Project[cid](shop{customers}), Project[pid](crm{people})))",
        "Union[](Project[cid](Filter[cid = 2](shop{customers})), Project[pid](Filter[pid ="
            + " 2](crm{people})))");
  }

  @Test
  void anOrOverTwoTablesGivesEachSourceItsShare() {
    atSource("orders", "people");
    RelNode join = joinOnEither(() -> is("amount", 10L), () -> is("amount", 30L));
    String either =
        "buyer = pid AND ((amount = 10 AND name = 'Ann') OR (amount = 30 AND name = 'Bob'))";
    queries.assertRewrites(
        new PushImpliedFilterIntoSource(false),
        join,
        "Join[" + either + "](shop{orders}, crm{people})",
        "Project[oid, buyer, amount, day, pid, name](Join["
            + either
            + "](shop{Filter[amount = 10 OR amount = 30](orders)}, crm{Filter[name = 'Ann' OR name"
            + " = 'Bob'](people)}))");
  }

  @Test
  void aTableGetsNoShareIfOneBranchCouldFailOnTheRowsThatTheJoinDrops() {
    atSource("orders", "people");
    RelNode join =
        joinOnEither(
            () -> is("amount", 10L),
            () ->
                plan.equals(
                    plan.call(DIVIDE, plan.field("oid"), plan.field("amount")), plan.field("oid")));
    assertThat(
            PlanText.of(MemoryQueries.apply(join, List.of(new PushImpliedFilterIntoSource(false)))))
        .contains("shop{orders}", "crm{Filter[name = 'Ann' OR name = 'Bob'](people)}");
  }

  @Test
  void whatEveryBranchOfAnOrRequiresIsRequiredOnItsOwn() {
    atSource("orders")
        .filter(
            plan.or(
                plan.and(is("buyer", 1L), is("amount", 10L)),
                plan.and(is("oid", 2L), is("buyer", 1L))));
    queries.assertChange(
        plan.build(),
        ConditionShaper::shape,
        "Filter[(buyer = 1 AND amount = 10) OR (oid = 2 AND buyer = 1)](shop{orders})",
        "Filter[buyer = 1 AND (amount = 10 OR oid = 2)](shop{orders})");
  }

  @Test
  void aDateIsComparedWithMidnightAsADateAndWithNoonAsATimestamp() {
    queries.assertChange(
        fromHourOfJanuaryThird(0),
        ConditionShaper::shape,
        "Filter[CAST(day) >= 2024-01-03 00:00:00](shop{orders})",
        "Filter[day >= 2024-01-03](shop{orders})");
    String noon = "Filter[CAST(day) >= 2024-01-03 12:00:00](shop{orders})";
    queries.assertChange(fromHourOfJanuaryThird(12), ConditionShaper::shape, noon, noon);
  }

  private RelNode fromHourOfJanuaryThird(int hour) {
    return atSource("orders")
        .filter(
            plan.call(
                GREATER_THAN_OR_EQUAL,
                plan.getRexBuilder()
                    .makeCast(CalciteTypes.toCalcite(ColumnType.TIMESTAMP), plan.field("day")),
                Literals.of(
                    plan.getRexBuilder(),
                    LocalDateTime.of(2024, 1, 3, hour, 0),
                    ColumnType.TIMESTAMP)))
        .build();
  }

  private RexNode amongPeople() {
    return plan.in(
        plan.field("cid"), inner -> inner.push(scan("people")).project(inner.field("pid")).build());
  }

  /** Ann's orders that meet the first condition, and Bob's that meet the second. */
  private RelNode joinOnEither(Supplier<RexNode> first, Supplier<RexNode> second) {
    Join join = (Join) join("buyer", "pid").peek();
    RexNode either =
        plan.or(
            plan.and(first.get(), is("name", "Ann")), plan.and(second.get(), is("name", "Bob")));
    plan.clear();
    return plan.push(join.getLeft())
        .push(join.getRight())
        .join(JoinRelType.INNER, join.getCondition(), either)
        .build();
  }

  private void assertMoves(String before, String after) {
    queries.assertChange(
        plan.build(), given -> MemoryQueries.apply(given, FilterRules.ALL), before, after);
  }
}
