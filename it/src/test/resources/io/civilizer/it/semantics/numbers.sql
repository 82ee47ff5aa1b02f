-- Numbers
SELECT id, small / 2, small % 2, mod(small, 3), -small, +small, big / 2, big * 2 + id FROM emp
SELECT pay + 1, pay - 0.005, pay * pay * pay, pay / 3, pay % 2, rate * 2, rate / 4, 1 / 2.0 FROM emp
SELECT CAST(pay AS INTEGER), pay::numeric(7, 0), rate::bigint, id::numeric / 2, pay::numeric, rate::numeric, pay::float8 FROM emp
SELECT CAST(2.5 AS INTEGER), CAST(-2.7 AS INTEGER), 1 + '1'::int * 2, -1::int, '2.55'::numeric(3, 1), '07'::int8, 2.555::numeric
SELECT abs(pay), sign(pay), ceil(pay), floor(pay), round(pay), round(pay, 1), abs(rate), floor(rate), round(rate), ceil(id) FROM emp
SELECT power(id, 2), sqrt(id), exp(id), ln(id), log10(id), greatest(id, small), least(pay, 1) FROM emp
SELECT '0.00000000000001234'::numeric, '1.0000000000001'::numeric > 1 FROM emp
SELECT id FROM emp WHERE pay > '2.695' AND id < 2.5
SELECT small * small FROM emp
SELECT 2147483647 + id FROM emp
SELECT id / 0 FROM emp
SELECT pay / 0 FROM emp
SELECT 1 / rate FROM emp
SELECT pay % 0 FROM emp
SELECT sqrt(rate) FROM emp
SELECT ln(id - 1) FROM emp
SELECT '2.7'::int
SELECT big::int FROM emp
SELECT CASE WHEN rate = 0 THEN NULL ELSE 1 / rate END, id / NULLIF(big, 0) FROM emp
SELECT trunc(pay), trunc(pay, 1), trunc(pay, -1), trunc(rate), trunc(id), ceiling(pay), round(big, -1), sign(rate), sign(small) FROM emp
SELECT ceil(id) / 2, floor(id) / 2, round(id) / 2, round(id, 0) / 2, sign(id) / 2, floor(-pay), ceil(9.99) FROM emp
SELECT log(id), log(2, id), pi(), sin(id), cos(rate), tan(id), asin(1.0 / id), acos(1.0 / id), atan(id), atan2(id, 2), degrees(id), radians(id), cbrt(id) FROM emp
SELECT div(pay, 0.7), div(big, 2), div(-7, 2), div(9007199254740993, 1.0)::text, id ^ 2, -2 ^ 2, 2 * 3 ^ 2, 2 ^ 3 ^ 2, pow(id, 0.5) FROM emp
SELECT div(id, 0) FROM emp
SELECT asin(id) FROM emp
SELECT power(-id, 0.5) FROM emp
SELECT power(id - 1, -1) FROM emp
SELECT 16777217 = 16777216::real, 0.1::real = 0.1, 0.1::real > 0.1, 16777216::real BETWEEN 16777217 AND 16777218, 0.1::real = '0.1', 16777216::real IN (SELECT 16777217)
SELECT least(pay, id::numeric), greatest(pay, big::numeric), coalesce(pay, big::numeric), CASE WHEN id > 1 THEN pay ELSE big::numeric END, big::numeric % 0.7, big::numeric + pay FROM emp
SELECT floor(0.3 / 0.1), ceil(2.1 / 0.3), floor(-2.1 / 0.3), trunc(0.3 / 0.1), round(5.35 / 2, 2), round(2.01 / 2, 2), (0.35 / 0.1)::int, 2.675::float8::numeric(5, 2), 0.1::real::numeric, 1e20::float8::numeric
SELECT 1e15::float8::text, (-1234567890123456)::float8::text, 1e14::float8::text, 1e-5::float8::text, 1e6::real::text, 1234567.5::real::text, 0.1::real::text, 'Infinity'::float8::text, 1e22::float8::text
SELECT (id > 2)::int, dept::boolean, TRUE::int, pi FROM emp, (SELECT 3 AS pi) t

-- Quotients
SELECT round(100.0 * id / 7, 2)::text, round(pay / 3 * 1.5 / 0.7, 10)::text, round((pay / 7) * (id / 3.0), 8)::text, round(big / 7.0, 5)::text, round(id / 3000000000.0, 19)::text, round(id::numeric, 2)::text, round(big / 1e6, 6)::text, (pay / 4)::float8, pay / 3 > id, pay / 3 + big, (pay / 3) % 2 FROM emp
SELECT round(9007199254740993 / 2.0, 1)::text, round(0.01 / 8, 4)::text, round(-0.01 / 8, 4)::text, floor(10 / 3.0 * 3), round(0.123456789012345678901 / 0.5, 21)::text, (12345678901234567890.12::numeric % 0.07)::text, round(1000 * power(1.05, 2))::text, round(power(1.05, 2), 3)::text, round(sqrt(6.25)), round(123456789012345678901234.56 / 100000000, 2)::text
SELECT round(pay, id - 2), trunc(pay, id - 2), round(big, -id), round(pay / 3, id), round(pay, NULL) FROM emp

-- Functions and operators of numbers
SELECT cot(id), sinh(id), cosh(id), tanh(id), asinh(id), acosh(id), atanh(0.1 * id), sind(id * 75), cosd(id * 75), sind(-30) = -0.5, cosd(60) = 0.5, tand(45) = 1, cotd(id), tand(id * 50), asind(0.5) = 30, acosd(0.4 * id - 1), atand(id), atan2d(id, -2) FROM emp
SELECT gcd(id * 6, dept), lcm(id, small), gcd(pay, 0.15), factorial(id + 15)::text, scale(pay), min_scale(pay), trim_scale(pay), trim_scale(pay * 100)::text, trim_scale(pay)::text, num_nulls(name, dept, pay), num_nonnulls(name, NULL), |/ 16.0, ||/ 27.0, @ small, @ -5 + 2 FROM emp
SELECT width_bucket(pay, 0, 10, 4), width_bucket(id, 5, 1, 2), width_bucket(rate, -0.5, 2.5, 3), width_bucket(id, ARRAY[2, 4]), id & 6, id | 8, big # 5, ~id, small << 3, id << 31, small >> 1, big << 40, 1 | 2 + 4 FROM emp
SELECT width_bucket(id, 1, 1, 4) FROM emp
SELECT pg_typeof(id)::text, pg_typeof(pay / 2)::text, pg_typeof(rate)::text, pg_typeof(name)::text, pg_typeof(at)::text, pg_typeof(sqrt(abs(pay)))::text, pay::money::text, pay::money::numeric, '$1,234.50'::money::numeric, '(12.345)'::money::numeric FROM emp
SELECT count(DISTINCT r), bool_and(r >= 0 AND r < 1), count(*) FILTER (WHERE CASE floor(random() * 2) WHEN 0 THEN FALSE WHEN 1 THEN FALSE ELSE TRUE END) FROM (SELECT random() AS r FROM emp a, emp b) t

-- Formats of numbers
SELECT to_char(pay, '999,999.99'), to_char(pay, 'FM$999G990D00'), to_char(pay, '0000.0'), to_char(pay, 'FM9.999'), to_char(pay, 'S9999999.9'), to_char(pay, '9999999.9S'), to_char(pay, '9.99MI'), to_char(pay, 'SG9.9'), to_char(pay, 'PL9'), to_char(pay, '9.9PR'), to_char(pay, 'L9.99'), to_char(pay / 3, 'FM990.0%'), to_char(pay, '9.99EEEE'), to_char(pay, '99V9') FROM emp
SELECT to_char(id, 'FM00'), to_char(id, '9th'), to_char(dept + 1, 'FM99TH'), to_char(id * 499, 'RN'), to_char(id, 'FMrn'), to_char(big, 'FM999,999,999,999'), to_char(rate, '990.99'), to_char(rate, '9.9EEEE'), to_char(small, '"No. "99999'), to_char(sqrt(id * 1.0), '9.999') FROM emp
SELECT to_number('12,454.8-', '99G999D9S'), to_number('$1,234.56', 'L9,999.99'), to_number('<12>', '99PR'), to_number('-0042', 'S0000'), to_number('12.345', '99.99'), to_number('1234', '999,999'), to_number('3rd', '9th'), to_number('125', '99V9'), to_number('15%', '99%')
SELECT to_number(name, '999') FROM emp
SELECT (id / 4.0)::float(24), CAST(id AS float(25)) / 8, float8(id) / 2, int4(pay), text(id), ceiling(pay) FROM emp
SELECT avg(id)::text, avg(id * 10000) || '', concat(sum(id) / 7.0), (sum(id) / 60.0)::text, avg(big)::text FROM emp
SELECT 1e-15::numeric * 1000000, 2.5e-14::numeric > 0
-- Small quotients: exact ones, those that keep six digits, and averages of deviations
SELECT id / 1000000000000000000.0, 0.0 / (big + 1), round(id / 30000000000000.0, 19), round(1 / 3e9 * id, 17), (id / 100000000.0) * (id / 100000000.0), id::float8 / 1e20::numeric * 1e20::numeric FROM emp
SELECT avg(id * 0.000000000000000001), round(avg(dept * 0.000000000000000001 + 1), 9) FROM emp WHERE id <= 3
SELECT round(avg(id / 3.0 - 0.7777777777777777778), 9) FROM emp WHERE id IN (1, 2, 4)
SELECT round(pay / (id + 0.5) / (id + 0.5) / (id + 0.5) / (id + 0.5) / (id + 0.5) / (id + 0.5), 9) FROM emp
