/** Parses "EXPLAIN query". */
SqlNode PlainExplain() :
{
    final Span s;
    final SqlNode query;
}
{
    <EXPLAIN> { s = span(); }
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) {
        return Statements.explain(s.end(this), query);
    }
}

/** Parses "::type", which binds tighter than any operator before it. */
void PostfixCast(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlDataTypeSpec type;
}
{
    <DOUBLE_COLON> { checkNonQueryExpression(exprContext); }
    type = DataType() {
        Statements.castLastOperand(list, type);
    }
}
