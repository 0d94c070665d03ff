// What was checked, and what came of it. A check that was not made is never shown as passed.

/** A reason to refuse. With `open` set, it is a question that could not be settled. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message, open = false) {
    super(message);
    this.code = code;
    this.open = open;
  }
}

/** @type {(holds: unknown, code: string, message: string) => asserts holds} */
export const need = (holds, code, message) => {
  if (!holds) throw new Refusal(code, message);
};

/** @typedef {"passed" | "failed" | "not checked"} Status */
/** @typedef {{code: string, message: string}} Finding */

const titles = {
  form: "Canonical form",
  signature: "Signatures",
  identity: "Issuer and subject",
  key: "Key status",
  display: "The file's summary",
  commitments: "Snapshot commitments",
  totals: "Scores",
  checkpoint: "Checkpoint signature",
  inclusion: "Merkle inclusion",
  rekor: "Rekor entry and proof",
  time: "Rekor signed time",
  agreement: "Comparison of files",
  history: "Log history",
};

/** @typedef {keyof typeof titles} Check */

export class Report {
  /** @type {{check: Check, status: Status, detail: string}[]} */
  notes = [];
  /** @type {Finding[]} */
  failures = [];
  /** @type {Finding[]} */
  questions = [];
  /** @type {Finding[]} */
  warnings = [];
  /** What was signed, in words. It may be shown only if the verdict is valid. @type {string[]} */
  claims = [];
  /** The checkpoints that a trusted key signed. @type {import("./merkle.js").Head[]} */
  heads = [];
  /** The file's own, which lead to any newer key. @type {any[]} */
  keyEvents = [];
  /** It is set only from a file that is valid by itself. @type {import("./standing.js").Standing | undefined} */
  standing;

  /** @param {Check} check @param {string} detail */
  pass(check, detail) {
    this.notes.push({ check, status: "passed", detail });
  }

  /** @param {Check} check @param {string} code @param {string} message */
  fail(check, code, message) {
    this.notes.push({ check, status: "failed", detail: message });
    this.failures.push({ code, message });
  }

  /** Notes a question that could not be settled. @param {Check} check @param {string} code @param {string} message */
  doubt(check, code, message) {
    this.skip(check, message);
    this.questions.push({ code, message });
  }

  /** @param {Check} check @param {string} detail */
  skip(check, detail, code = "") {
    this.notes.push({ check, status: "not checked", detail });
    if (code) this.warnings.push({ code, message: detail });
  }

  /**
   * Makes one check, which returns what it established or else throws. Any error but a
   * Refusal comes from a document of the wrong shape.
   * @param {Check} check @param {() => string | void | Promise<string | void>} make
   */
  async run(check, make) {
    try {
      const detail = await make();
      if (detail) this.pass(check, detail);
      return true;
    } catch (error) {
      const { code, message, open } = error instanceof Refusal ? error : new Refusal("MALFORMED", "A member is missing or is of the wrong form.");
      if (open) this.doubt(check, code, message);
      else this.fail(check, code, message);
      return false;
    }
  }

  /** Keeps checks from passing on the strength of other receipts or files. @param {Check[]} checks */
  cutShort(checks) {
    for (const check of checks) this.skip(check, "It was not made in full, since another check did not pass.");
  }

  /** Adds the report on another file, which is as good as it is. @param {Report} other */
  join(other) {
    for (const part of [this, other]) if (part.verdict !== "valid") part.cutShort(part.rows.map((row) => row.check).filter((check) => check !== "history" && check !== "agreement" && !part.notes.some((n) => n.check === check)));
    for (const list of /** @type {const} */ (["notes", "failures", "questions", "warnings", "claims", "heads"])) this[list].push(.../** @type {any[]} */ (other[list]));
  }

  get verdict() {
    return this.failures.length ? "invalid" : this.questions.length ? "unknown" : "valid";
  }

  /** Each check with its worst outcome. */
  get rows() {
    return /** @type {[Check, string][]} */ (Object.entries(titles)).map(([check, title]) => {
      for (const status of /** @type {Status[]} */ (["failed", "not checked", "passed"])) {
        const details = new Set(this.notes.filter((n) => n.check === check && n.status === status).map((n) => n.detail));
        if (details.size) return { check, title, status, detail: [...details].slice(0, 2).join(" ") };
      }
      return { check, title, status: "not checked", detail: this.failures.length ? "It was not reached." : "This file has nothing of the kind." };
    });
  }
}
