// node's pg. ClientsBench describes the arguments and the output.
const { readFileSync } = require("node:fs");
const { Client, types } = require("pg");

const [host, port, questions] = process.argv.slice(2);
const server = { host, port: Number(port), user: "bench", database: "civilizer" };

/** @type {(value: any, type: number) => string} */
function text(value, type) {
  if (value === null) return "NULL";
  if (Buffer.isBuffer(value)) return value.toString("hex");
  if (value instanceof Date) {
    return value.toISOString().replace("T", " ").slice(0, type === types.builtins.DATE ? 10 : 19);
  }
  if (Array.isArray(value) && type !== types.builtins.JSONB) return `{${value}}`;
  if (type === types.builtins.INTERVAL) return value.toPostgres();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

async function main() {
  const client = new Client(server);
  await client.connect();
  for (const line of readFileSync(questions, "utf8").trimEnd().split("\n")) {
    const [step, sql, ...values] = line.split("\t");
    if (step === "cancel") {
      setTimeout(() => new Client(server).cancel(client, client.activeQuery), 2000);
    }
    const answer = await client.query({ text: sql, values, rowMode: "array" }).then(
      ({ rows, fields }) =>
        rows.map((row) => row.map((value, at) => text(value, fields[at].dataTypeID))).join(";"),
      (error) => `failed: ${error.message.replaceAll("\n", " ")}`,
    );
    console.log(`${step}\t${answer}`);
  }
  await client.end();
}

main();
