import type { Database, Value } from "./database.ts";

/** The columns that SQLite has no type for. A function gives a key that is derived, and not stored. */
type Codecs<Row> = { [Column in keyof Row]?: "json" | "boolean" | ((row: Row) => Row[Column]) };

/** Typed access to a table whose columns are the keys of `Row`. */
export class Table<Row extends { id: number }> {
  constructor(
    protected readonly db: Database,
    private readonly name: string,
    private readonly codecs: Codecs<Row> = {},
  ) {}

  get(id: number): Row | undefined {
    return this.select("WHERE id = ?", id)[0];
  }

  insert(values: Partial<Row>): Row {
    const { columns, encoded } = this.#encode(values);
    const sql = `INSERT INTO ${this.name} (${columns}) VALUES (${columns.map(() => "?")})`;
    return this.query(`${sql} RETURNING *`, ...encoded)[0]!;
  }

  /** Sets the columns that `values` defines. Gives the row, unless it is gone or unlike `expected`. */
  update(id: number, values: Partial<Row>, expected: Partial<Row> = {}): Row | undefined {
    const set = this.#encode(values);
    const where = this.#encode({ ...expected, id });
    return this.query(
      `UPDATE ${this.name} SET ${set.columns.map((column) => `${column} = ?`)}
       WHERE ${where.columns.map((column) => `${column} IS ?`).join(" AND ")} RETURNING *`,
      ...set.encoded,
      ...where.encoded,
    )[0];
  }

  delete(id: number): void {
    this.db.run(`DELETE FROM ${this.name} WHERE id = ?`, id);
  }

  /** The highest id ever given out. */
  lastId(): number {
    return this.db.column<number>("SELECT seq FROM sqlite_sequence WHERE name = ?", this.name)[0] ??
      0;
  }

  /** Makes every later row's id greater than `id`. */
  skipPast(id: number): void {
    if (id <= this.lastId()) return;
    this.db.run("DELETE FROM sqlite_sequence WHERE name = ?", this.name);
    this.db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", this.name, id);
  }

  protected select(clauses: string, ...values: Value[]): Row[] {
    return this.query(`SELECT * FROM ${this.name} ${clauses}`, ...values);
  }

  protected query(sql: string, ...values: Value[]): Row[] {
    return this.db.all<Record<string, unknown>>(sql, ...values).map((row) => {
      for (const [column, codec] of Object.entries(this.codecs)) {
        if (typeof codec === "function") row[column] = codec(row as Row);
        else if (codec === "boolean") row[column] = row[column] === 1;
        else if (row[column] !== null) row[column] = JSON.parse(row[column] as string);
      }
      return row as Row;
    });
  }

  #encode(values: Partial<Row>): { columns: string[]; encoded: Value[] } {
    const entries = Object.entries(values).filter(([column, value]) =>
      value !== undefined && typeof this.codecs[column as keyof Row] !== "function"
    );
    const encoded = entries.map(([column, value]) => {
      const codec = this.codecs[column as keyof Row];
      if (value === null || !codec) return value as Value;
      return codec === "json" ? JSON.stringify(value) : Number(value);
    });
    return { columns: entries.map(([column]) => column), encoded };
  }
}
