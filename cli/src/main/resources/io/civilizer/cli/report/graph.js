// The picture. The address's fragment names the chosen table, so the browser's Back works.
const svg = d3.select('#graph');
const scene = svg.append('g');
const size = () => svg.node().getBoundingClientRect();
const radius = table => 8 + 2.2 * Math.log10(1 + table.row_count);
const sources = [...new Set(tables.map(table => table.source))];
const bySource = d3.scaleOrdinal(sources, d3.schemeTableau10);
const LEVELS = [['under 95%', '#b2182b'], ['under 99%', '#ef8a62'], ['under 100%', '#f2d16b'], ['100%', '#4393c3']];
const UNKNOWN = ['not examined', '#b8c0c8'];
const level = share => (share === null ? UNKNOWN : LEVELS[d3.bisectRight([0.95, 0.99, 1], share)]);
const edges = links.map(link => ({ link, source: link.from, target: link.to }));
const nodes = tables.map(table => ({ table, id: table.id, degree: 0 }));

// Laid out once and without animation, so a report always looks the same.
const layout = d3.forceSimulation(nodes)
  .force('link', d3.forceLink(edges).id(node => node.id).distance(90))
  .force('charge', d3.forceManyBody().strength(-420))
  .force('collide', d3.forceCollide(42))
  .force('x', d3.forceX().strength(0.05))
  .force('y', d3.forceY().strength(0.05))
  .stop();
layout.tick(300);
edges.forEach(edge => { edge.source.degree++; edge.target.degree++; });

const arrows = scene.selectAll('path').data(edges).join('path')
  .attr('class', edge => `link ${edge.link.relation}`).attr('d', path);
arrows.append('title').text(edge => edge.link.evidence);
const dots = scene.selectAll('g').data(nodes).join('g').classed('node', true)
  .attr('transform', node => `translate(${node.x},${node.y})`)
  .on('click', (event, node) => { location.hash = encodeURIComponent(node.id); });
dots.append('circle').attr('r', node => radius(node.table)).append('title').text(node => node.id);
const labels = dots.append('text').attr('y', node => radius(node.table)).attr('dy', '1.05em').text(node => node.table.table_name);

let lit = new Set(nodes);
const zoom = d3.zoom().scaleExtent([0.02, 6])
  .on('zoom', event => scene.attr('transform', event.transform))
  .on('end', event => label(event.transform));
svg.call(zoom);

function path({ source, target }) {
  const end = radius(target.table) + 2;
  if (source === target) {
    return `M${source.x},${source.y - end}a12,12 0 1 1 ${end},${end}`;
  }
  const length = Math.hypot(target.x - source.x, target.y - source.y);
  const at = d3.interpolate([source.x, source.y], [target.x, target.y]);
  return `M${at(radius(source.table) / length)}L${at(1 - end / length)}`;
}

/** Shows the names that have room, at one size at any zoom: the lit tables first, then the best linked. */
function label(view) {
  const { width, height } = size();
  const taken = [];
  const named = new Set();
  for (const node of d3.sort(nodes, each => !lit.has(each), each => -each.degree)) {
    const [x, y] = view.apply([node.x, node.y]);
    const half = 4 * node.table.table_name.length + 6;
    if (x > 0 && x < width && y > 0 && y < height && taken.length < 120
        && !taken.some(other => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 20)) {
      taken.push({ x, y, half });
      named.add(node);
    }
  }
  dots.select('circle').attr('r', node => Math.max(radius(node.table), 3.5 / view.k));
  arrows.style('stroke-width', Math.max(1.5, 0.6 / view.k));
  labels.attr('font-size', 13 / view.k).attr('display', node => (named.has(node) ? null : 'none'));
  dots.filter(node => named.has(node)).raise();
}

function fit(some) {
  const { width, height } = size();
  const [left, right] = d3.extent(some, node => node.x);
  const [top, bottom] = d3.extent(some, node => node.y);
  const scale = Math.min(1.6, width / (right - left + 160), height / (bottom - top + 120));
  svg.call(zoom.transform, d3.zoomIdentity.translate(width / 2, height / 2).scale(scale).translate(-(left + right) / 2, -(top + bottom) / 2));
}

function light(some, chosen) {
  lit = new Set(some);
  dots.classed('faded', node => !lit.has(node)).classed('chosen', node => node.table === chosen);
  arrows.classed('faded', edge => (chosen
    ? edge.source.table !== chosen && edge.target.table !== chosen
    : !lit.has(edge.source) || !lit.has(edge.target)));
  // A small graph stays whole, so that the eye keeps its place.
  fit(nodes.length <= 30 || some.length === 0 ? nodes : some);
}

function colour() {
  const isSource = d3.select('#colour').property('value') === 'source';
  dots.select('circle').attr('fill', node => (isSource ? bySource(node.table.source) : level(node.table.cleanliness)[1]));
  const entries = isSource
    ? sources.map(source => [source, bySource(source)])
    : LEVELS.concat(tables.some(table => table.cleanliness === null) ? [UNKNOWN] : []);
  const legend = d3.select('#legend').text('').selectAll('span').data(entries).join('span');
  legend.append('i').style('background', entry => entry[1]);
  legend.append('bdi').text(entry => entry[0]);
}

function search() {
  const text = d3.select('#search').property('value').trim().toLowerCase();
  const found = nodes.filter(({ table }) =>
    [table.id, ...table.columns.map(column => column.column_name)].some(name => name.toLowerCase().includes(text)));
  showList(found.map(node => node.table), text === ''
    ? `${counted(tables.length, 'table')}, ${counted(links.length, 'link')}`
    : `${counted(found.length, 'table')} found`);
  light(found);
}

function choose() {
  const table = tables.find(each => [each.id, encodeURIComponent(each.id)].includes(location.hash.slice(1)));
  if (!table) {
    search();
    return;
  }
  const near = new Set([table.id, ...linksOf(table).flatMap(link => [link.from, link.to])]);
  showTable(table);
  light(nodes.filter(node => near.has(node.id)), table);
}

function forget() {
  history.replaceState(null, '', '#');
  search();
}

d3.select('#search').on('input', forget);
d3.select('#colour').on('change', colour);
d3.select('#fit').on('click', () => { d3.select('#search').property('value', ''); forget(); });
addEventListener('hashchange', choose);
addEventListener('resize', choose);
colour();
choose();
