// The panel beside the graph. Data enters the page only through text(), never as markup.
const { tables, links } = JSON.parse(document.getElementById('data').textContent);
const panel = d3.select('#panel');
const whole = d3.format(',');
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? '' : 's'}`;
const percent = share => (share === null ? 'not examined' : `${Math.floor(share * 1000 + 1e-9) / 10}%`);
const shown = value => (value === null ? 'NULL' : value.length > 200 ? `${value.slice(0, 200)}…` : value);
const literal = text => `'${text.replaceAll("'", "''")}'`;
const linksOf = table => links.filter(link => link.from === table.id || link.to === table.id);

function addLink(parent, id) {
  parent.append('a').attr('href', `#${encodeURIComponent(id)}`).text(id);
}

/** Adds a table with those headings, and has `fill` write each item into its row's cells. */
function addGrid(headings, items, fill) {
  const grid = panel.append('table');
  grid.append('tr').selectAll('th').data(headings).join('th').text(heading => heading);
  for (const item of items) {
    const row = grid.append('tr');
    fill(item, ...headings.map(() => row.append('td')));
  }
}

function addSql(sql) {
  const line = panel.append('div').classed('sql', true);
  const code = line.append('code').text(sql).node();
  const button = line.append('button').text('Copy').on('click', () => {
    // The clipboard's own API is missing on a page that is served without TLS.
    getSelection().selectAllChildren(code);
    button.text(document.execCommand('copy') ? 'Copied' : 'Selected');
  });
}

/** The stored ranges hold about equal numbers of rows. These bars have equal widths, among which those rows are shared. */
function evenBars(ranges) {
  const number = text => (Number.isNaN(+text) ? Date.parse(text) : +text);
  const spans = ranges.map(row => [number(row.low_value), number(row.high_value), row.row_count]);
  const [least, most] = d3.extent(spans.flatMap(span => span.slice(0, 2)));
  if (!spans.flat().every(Number.isFinite) || !(least < most)) {
    return ranges.map(row => [`${row.low_value} to ${row.high_value}`, row.row_count]);
  }
  const BARS = 16;
  const below = value => d3.sum(spans, ([low, high, rows]) => rows * (value > high ? 1 : value <= low ? 0 : (value - low) / (high - low)));
  const edges = d3.range(BARS).map(index => below(least + (most - least) * index / BARS)).concat(below(Infinity));
  return d3.pairs(edges, (before, after) => after - before).map((rows, index) => [`Part ${index + 1} of ${BARS}, estimated`, Math.round(rows)]);
}

/** The ranges of a column's values, or else its commonest ones. */
function addHistogram(cell, table, column) {
  const own = rows => rows.filter(row => row.column_name === column.column_name);
  const values = own(table.frequent_values).map(row => [shown(row.cell_value), row.row_count]);
  // A few repeats among unique values would look like the whole column.
  const common = d3.sum(values, bar => bar[1]) >= 0.2 * table.row_count * (1 - column.null_fraction) ? values : [];
  const bars = own(table.histograms).length > 0 && common.length < column.distinct_count ? evenBars(own(table.histograms)) : common;
  if (bars.length > 0) {
    const x = d3.scaleBand(d3.range(bars.length), [0, 150]).padding(0.12);
    const y = d3.scaleLinear([0, d3.max(bars, bar => bar[1])], [1, 24]);
    cell.append('svg').classed('histogram', true).attr('width', 150).attr('height', 24)
      .selectAll('rect').data(bars).join('rect')
      .attr('x', (bar, index) => x(index)).attr('width', x.bandwidth())
      .attr('y', bar => 24 - y(bar[1])).attr('height', bar => y(bar[1]))
      .append('title').text(bar => `${bar[0]}: ${counted(bar[1], 'row')}`);
  }
  const caption = bars === values && values.length > 0
    ? values.map(bar => bar[0]).join(', ')
    : column.min_value === null ? '' : [column.min_value, column.max_value].map(value => value.slice(0, 13)).join(' to ');
  cell.append('small').text(caption.length > 30 ? `${caption.slice(0, 29)}…` : caption);
}

function showList(found, title) {
  panel.text('').append('h2').text(title);
  panel.append('p').text('Click a table. An arrow is a foreign key, and a dashed one leads from a copy.');
  addGrid(['Table', 'Rows', 'Clean'], d3.sort(found, table => table.cleanliness ?? 2), (table, name, rows, clean) => {
    addLink(name, table.id);
    rows.text(whole(table.row_count));
    clean.text(percent(table.cleanliness));
  });
}

function showTable(table) {
  panel.text('').append('a').attr('href', '#').text('All tables');
  panel.append('h2').text(table.id);
  const key = table.keys.find(each => each.is_primary);
  panel.append('p').text(`${counted(table.row_count, 'row')} in ${table.source}. Clean: ${percent(table.cleanliness)}.`
    + (key ? ` Key: ${key.key_columns}.` : ''));

  panel.append('h3').text('Columns');
  addGrid(['Name', 'Values', 'Distinct', 'NULL', 'Clean'], table.columns, (column, name, values, distinct, nulls, clean) => {
    name.text(column.column_name).append('small').text([column.data_type, column.domain_name].filter(Boolean).join(', '));
    addHistogram(values, table, column);
    distinct.text((column.is_exact ? '' : '≈') + whole(column.distinct_count));
    nulls.text(percent(column.null_fraction));
    clean.text(table.cleanliness === null ? '' : percent(column.cleanliness));
  });

  panel.append('h3').text('Links');
  const own = linksOf(table);
  for (const link of own) {
    const isOut = link.from === table.id;
    const line = panel.append('p');
    line.append('span').text(link.relation === 'subsumption'
      ? (isOut ? 'Is a copy of ' : 'Has the copy ')
      : (isOut ? `${link.from_columns} refers to ` : `${link.to_columns} is referred to by `));
    addLink(line, isOut ? link.to : link.from);
    line.append('small').text(link.evidence);
  }
  if (own.length === 0) {
    panel.append('p').text('None was found.');
  }

  panel.append('h3').text('Worst cells');
  if (table.errors?.length > 0) {
    addGrid(['Cell', 'Value', 'Suggestion', 'Why'], table.errors, (error, cell, value, suggestion, reason) => {
      cell.classed('value', true).text(error.column_name).append('small').text(shown(error.row_key));
      value.classed('value', true).text(shown(error.current_value));
      suggestion.classed('value', true).text(error.confidence === null ? '' : shown(error.suggestion));
      reason.append('small').text(error.reason);
    });
  } else {
    panel.append('p').text(table.note ?? 'No cell is suspect.');
  }

  panel.append('h3').text('SQL');
  addSql(`SELECT * FROM ${table.id} LIMIT 100;`);
  addSql(`SELECT * FROM errors(${literal(table.id)});`);
  addSql(`SELECT * FROM clean(TABLE ${table.id});`);
  own.filter(link => link.sql).forEach(link => addSql(link.sql));
  panel.property('scrollTop', 0);
}
