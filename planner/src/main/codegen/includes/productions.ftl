/** Parses "EXPLAIN query". */
SqlNode PlainExplain() :
{
    final Span s;
    final SqlNode query;
    boolean analyze = false;
}
{
    <EXPLAIN> { s = span(); }
    [ LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("ANALYZE") }) <IDENTIFIER> { analyze = true; } ]
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) {
        return Statements.explain(s.end(this), query, analyze);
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
