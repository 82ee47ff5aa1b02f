-- JSON
SELECT doc ->> 'a', (doc -> 'a')::text, (doc -> 'b')::text, doc ->> 'b', doc -> 'b' ->> 0, doc -> 'b' ->> -1, doc -> 'b' -> 1 ->> 'c', doc ->> 'n', (doc -> 'n')::text, doc ->> 'none', doc ->> 'x/y', doc ->> '0', doc ->> 0 FROM docs
SELECT (doc ->> 'rate')::text, (doc -> 'b' ->> 0)::numeric(5, 2) + 1, doc ->> 'a' || '!', jsonb_array_length(doc -> 'b'), jsonb_typeof(doc -> 'a'), jsonb_typeof(doc -> 'rate'), jsonb_typeof(doc -> 'n'), jsonb_typeof(doc) FROM docs WHERE doc ->> 'a' <> ''
SELECT jsonb_extract_path_text(doc, 'b', '1', 'c'), jsonb_extract_path(doc, 'b', '1')::text, json_extract_path_text('{"k": {"l": true}}'::json, 'k', 'l'), json_array_length('[1, [2]]'::json), '{"k": 1.50}'::jsonb ->> 'k', CAST('[]' AS json) ->> 0 FROM docs
SELECT '{"a": 1, "b": 0, "a": 2}'::jsonb ->> 'a', '{"a": 1, "a": null}'::jsonb ->> 'a', jsonb_extract_path_text('{"a": [{"k": 0}], "a": [{"k": 1, "k": 2}]}'::jsonb, 'a', '0', 'k'), doc ->> (SELECT lower(max("Title")) FROM dept WHERE id = 10), doc -> 'a' ->> 'a', doc ->> NULLIF('a', 'a'), doc ->> '*' FROM docs
SELECT jsonb_array_length(doc) FROM docs
SELECT name::jsonb FROM emp
-- Spark must refuse the lines that are marked as embedded.
/* embedded */ SELECT to_json(name), to_json(id), to_json(pay), to_json(hired), to_json(at), to_json(rate), to_json(id > 1), to_jsonb(rate), to_json(ARRAY[name, 'a"']), to_jsonb(ARRAY[id, NULL]), array_to_json(ARRAY[at]), to_json(chr(31) || chr(10)) FROM emp
/* embedded */ SELECT json_build_object('a', id, 'b', json_build_object('n', name), 1, NULL, 'c', json_build_array(pay, hired, NULL)), jsonb_build_object('bb', id, 'a', ARRAY[1, 2], 'c', '{"x":1}'::json), json_build_object(), jsonb_build_array() FROM emp
/* embedded */ SELECT dept, json_agg(name ORDER BY id DESC), jsonb_agg(pay ORDER BY id) FILTER (WHERE id > 1), json_object_agg(id, name ORDER BY id), jsonb_object_agg(id, hired), coalesce(json_agg(id) FILTER (WHERE id > 9), '[]') FROM emp GROUP BY 1
/* embedded */ SELECT json_agg(DISTINCT dept), jsonb_agg(DISTINCT jsonb_build_object('i', id * 3)), array_agg(DISTINCT dept), string_agg(DISTINCT name, ',') FROM emp
/* embedded */ SELECT json_agg(e ORDER BY id), jsonb_agg(e.* ORDER BY id), array_to_json(array_agg(e ORDER BY id)), array_to_json(array_agg(row_to_json(e) ORDER BY id)), json_agg(ARRAY[id] ORDER BY id) FROM emp e
/* embedded */ SELECT row_to_json(emp), to_jsonb(emp) - 'at' - 'big', row_to_json(ROW(id, name)) FROM emp
/* embedded */ SELECT row_to_json(t) FROM (SELECT d.id, (SELECT json_agg(x) FROM (SELECT e.id, e.name FROM emp e WHERE e.dept = d.id ORDER BY e.id) x) AS people FROM dept d) t
/* embedded */ SELECT d.id, json_agg(e ORDER BY e.id), json_agg(json_build_object('i', e.id) ORDER BY e.id) FILTER (WHERE e.id IS NOT NULL) FROM dept d LEFT JOIN emp e ON e.dept = d.id GROUP BY 1
/* embedded */ WITH a AS (SELECT dept, jsonb_agg(name ORDER BY id) AS names FROM emp GROUP BY 1), b (d, n) AS (SELECT * FROM a UNION ALL SELECT 1, '[1]'::jsonb) SELECT json_build_object('d', d, 'n', n, 't', n::text) FROM b
/* embedded */ WITH RECURSIVE r (n, v) AS (SELECT 1, '[]'::jsonb UNION ALL SELECT n + 1, jsonb_build_array(v) || to_jsonb(n) FROM r WHERE n < 3) SELECT to_json(v) FROM r
/* embedded */ SELECT x, x::jsonb BETWEEN '9' AND '10', x::jsonb NOT BETWEEN SYMMETRIC '10' AND '9'::jsonb FROM (VALUES ('9.5'), ('95'), ('10.0')) t (x)
/* embedded */ SELECT to_json(p), json_build_object('j', j, 'b', jb, 'x', jb -> 't', 'y', jb ->> 't') FROM posts p
/* embedded */ SELECT j -> 'z', j -> 'a', j #> '{a,2}', j #>> '{a,-1,k}', j ->> 'a', j::jsonb, jb #> ARRAY['t', '0'], jb #>> '{}', json_strip_nulls(j), jsonb_strip_nulls(j::jsonb), jsonb_pretty(jb), jb['o']['p'], jb -> 'n' -> 0, json_typeof(j), json_extract_path(j, 'a'), jb::json FROM posts
/* embedded */ SELECT jb @> '{"n": 10.0}', jb -> 't' @> '"x"', '{"t": []}' <@ jb, jb ?? 'o', jb -> 't' ?? 'y', jb ??| ARRAY['o', 'q'], jb ??& '{n,o}', jsonb_exists(jb, 'n'), jsonb_exists_any(jb, '{o}'), jsonb_exists_all(jb, '{o,n}'), jsonb_contains(jb, '{}'), jb @> jsonb_build_object('n', id * 10) FROM posts
/* embedded */ SELECT jb || '{"a": 1}', jb - 'n', (jb -> 't') - 0, jb - ARRAY['n', 't'], jb #- '{t,0}', jsonb_delete_path(jb, '{o,p}'), jsonb_delete(jb, 't'), jsonb_concat(jb, '1'), (jb -> 't') || (jb -> 'n'), jb::text || '!', jsonb_set(jb, '{o,q}', '1'), jsonb_set(jb, '{t,9}', to_jsonb(id)), jsonb_set(jb, '{x}', '1', false), jsonb_insert(jb, '{t,0}', '"w"', true), coalesce(jb, '{"b":1,"a":2}') FROM posts
/* embedded */ SELECT (jb -> 'n')::int, (jb -> 'n')::numeric, (jb -> 'n')::float8, (jb -> 'o' -> 'p')::boolean, jb -> 'n' = '10.0', jb -> 'n' > '9.75', jb -> 't' <> '[ ]', jb -> 'n' IN ('1e1', '2'), jb = jb, jb IS DISTINCT FROM NULL FROM posts
/* embedded */ SELECT id, jb -> 'n' AS n FROM posts ORDER BY n
/* embedded */ SELECT id, rank() OVER (ORDER BY jb -> 'n' DESC) FROM posts ORDER BY jb -> 'n' DESC
/* embedded */ SELECT jb -> 't', jb - 'n', count(*) FROM posts GROUP BY jb -> 't', jb - 'n' HAVING jb -> 't' IS NOT NULL AND jb - 'n' IS NOT NULL ORDER BY jb -> 't'
/* embedded */ SELECT id FROM posts WHERE jb ->> 'n' = '10' AND jb @> '{"t": ["x"]}' AND 'a' = ANY (tags)
/* embedded */ SELECT id, n, t::text, o ->> 'p', missing FROM posts, jsonb_to_record(jb) AS r (n numeric(4, 1), t text[], o jsonb, missing date)
/* embedded */ SELECT value, "B", wait::text, j FROM json_to_recordset('[{"value": 1.5, "B": true, "wait": "1 day", "j": null}, {"b": false, "j": "x"}]') AS (value double precision, "B" boolean, wait interval, j json)
/* embedded */ SELECT row_to_json(t) FROM (SELECT dept, avg(id * 3) AS mean FROM emp GROUP BY dept) t
