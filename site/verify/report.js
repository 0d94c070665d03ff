// What was checked, and what came of it. A check that was not made is never shown as passed.

export class Refusal extends Error {
  constructor(code, message, open = false) {
    super(message);
    this.code = code;
    this.open = open;
  }
}

export const need = (holds, code, message) => {
  if (!holds) throw new Refusal(code, message);
};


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
  history: "Log history",
};


export class Report {
  notes = [];
  failures = [];
  questions = [];
  warnings = [];
  claims = [];
  heads = [];
  keyEvents = [];

  skip(check, detail, code = "") {
    this.notes.push({ check, status: "not checked", detail });
    if (code) this.warnings.push({ code, message: detail });
  }

  async run(check, make) {
    try {
      const detail = await make();
      if (detail) this.notes.push({ check, status: "passed", detail });
      return true;
    } catch (error) {
      const { code, message, open } = error instanceof Refusal ? error : new Refusal("MALFORMED", "A member is missing or is of the wrong form.");
      this.notes.push({ check, status: open ? "not checked" : "failed", detail: message });
      (open ? this.questions : this.failures).push({ code, message });
      return false;
    }
  }

  cutShort(checks) {
    for (const check of checks) this.skip(check, "It was not made in full, since another check did not pass.");
  }

  join(other) {
    for (const part of [this, other]) if (part.verdict !== "valid") part.cutShort(part.rows.map((row) => row.check).filter((check) => check !== "history" && !part.notes.some((n) => n.check === check)));
    for (const list of (["notes", "failures", "questions", "warnings", "claims", "heads"])) this[list].push(...(other[list]));
  }

  get verdict() {
    return this.failures.length ? "invalid" : this.questions.length ? "unknown" : "valid";
  }

  get rows() {
    return (Object.entries(titles)).map(([check, title]) => {
      for (const status of (["failed", "not checked", "passed"])) {
        const details = new Set(this.notes.filter((n) => n.check === check && n.status === status).map((n) => n.detail));
        if (details.size) return { check, title, status, detail: [...details].slice(0, 2).join(" ") };
      }
      return { check, title, status: "not checked", detail: this.failures.length ? "It was not reached." : "This file has nothing of the kind." };
    });
  }
}
