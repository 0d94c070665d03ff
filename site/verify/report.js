// What was checked, and what came of it. A check that was not made is never shown as passed.

/** @import { Envelope, FailureCode, Head, QuestionCode, Standing, WarningCode } from "./formats.js" */

/** A Failure shows that a file is not valid. */
export class Failure extends Error {
  /** @param {FailureCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** A Question is a check that could not be settled either way. */
export class Question extends Error {
  /** @param {QuestionCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** A Newer is something that a later release wrote. It is no sign of tampering. */
export class Newer extends Question {
  /** @param {string} what */
  constructor(what) {
    super("UNSUPPORTED_VERSION",
      `It could not be checked in full, because it is newer than this page: it has ${what}. ` +
      "Use the newest passport command.");
  }
}

/** An UnknownMember is a fault of a file's form, whichever check comes upon it. */
export class UnknownMember extends Failure {
  /** @param {string} name */
  constructor(name) {
    super("MALFORMED", `It has the unknown member ${JSON.stringify(name.slice(0, 80))}.`);
  }
}

/**
 * Throws a Failure unless a rule holds.
 * @param {unknown} holds @param {FailureCode} code @param {string} message
 * @returns {asserts holds}
 */
export function need(holds, code, message) {
  if (!holds) {
    throw new Failure(code, message);
  }
}

export const wrongShape = "A member is missing or is of the wrong form.";

/**
 * Handles a failed import() of code that only some files need. That is no fault of the file's.
 * @returns {never}
 */
export function notLoaded() {
  throw new Question("NOT_LOADED", "A part of the verifier did not load. Reload the page.");
}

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
  complete: "Completeness",
  witnesses: "Witnesses",
  rekor: "Rekor entry and proof",
  time: "Rekor signed time",
  page: "This page's facts",
  rest: "The rest of this page",
  agreement: "Comparison of files",
  history: "Log history",
  extensions: "Extensions",
};

/** @typedef {keyof typeof titles} Check */
/** @typedef {"passed" | "failed" | "not checked"} Status */

const checks = /** @type {Check[]} */ (Object.keys(titles));

/** These are listed only if they have an outcome. */
const optionalChecks = ["page", "rest", "witnesses", "extensions"];

/** @type {Status[]} */
const worstFirst = ["failed", "not checked", "passed"];

export class Report {
  /** @type {{check: Check, status: Status, detail: string}[]} */
  notes = [];
  /** @type {{code: FailureCode, message: string}[]} */
  failures = [];
  /** @type {{code: QuestionCode, message: string}[]} */
  questions = [];
  /** @type {{code: WarningCode, message: string}[]} */
  warnings = [];
  /** @type {string[]} What was signed, in words. They may be shown only if the verdict is valid. */
  claims = [];
  /** @type {Head[]} The checkpoints that a trusted key signed. */
  heads = [];
  /** @type {Envelope[]} The file's key events, which lead to any newer key. */
  keyEvents = [];
  /** @type {Standing | undefined} It comes only from a file that is valid by itself. */
  standing;
  /** @type {string | undefined} The subject that was asked about, or that the file claims to be about. */
  subject;
  /** @type {string[]} Where the page differs from the signed files, in words. */
  differences = [];
  /** Whether the claims and the standing are those of a later file than the reader's. */
  isSuperseded = false;
  /** Whether the file claims a later version, in which a member may have another shape. */
  hasNewerLayout = false;
  /** @type {string[]} These are a fault only if a later release wrote no part of the file. */
  unknownMembers = [];

  /** @param {Check} check @param {string} detail */
  pass(check, detail) {
    this.notes.push({ check, status: "passed", detail });
  }

  /** @param {Check} check @param {FailureCode} code @param {string} message */
  fail(check, code, message) {
    this.notes.push({ check, status: "failed", detail: message });
    this.failures.push({ code, message });
  }

  /**
   * Notes a check that could not be settled, which keeps the verdict from being valid.
   * @param {Check} check @param {QuestionCode} code @param {string} message
   */
  doubt(check, code, message) {
    this.skip(check, message);
    this.questions.push({ code, message });
  }

  /**
   * Notes a check that was not made, and that a valid file can do without.
   * @param {Check} check @param {string} detail @param {WarningCode} [warning]
   */
  skip(check, detail, warning) {
    this.notes.push({ check, status: "not checked", detail });
    if (warning) {
      this.warnings.push({ code: warning, message: detail });
    }
  }

  /** @param {string} what It is what a later release wrote. */
  noteNewer(what) {
    const { code, message } = new Newer(what);
    this.doubt("form", code, message);
  }

  get isNewer() {
    return this.questions.some(({ code }) => code === "UNSUPPORTED_VERSION");
  }

  /**
   * Records any other member than those named, since no check would vouch for it.
   * @param {object} object @param {string[]} names
   */
  expectMembers(object, names) {
    if (typeof object !== "object") {
      throw new TypeError(wrongShape);
    }
    for (const name of Object.keys(object)) {
      if (!names.includes(name)) {
        this.unknownMembers.push(name);
      }
    }
  }

  /**
   * Makes one check, and returns false if it threw. A check that returns words is noted as
   * passed. Any error but a Failure or a Question comes from a file of the wrong shape.
   * @param {Check} check @param {() => string | void | Promise<string | void>} makeCheck
   */
  async run(check, makeCheck) {
    try {
      const established = await makeCheck();
      if (established) {
        this.pass(check, established);
      }
      return true;
    } catch (error) {
      if (error instanceof Question) {
        this.doubt(check, error.code, error.message);
      } else if (error instanceof Failure) {
        this.fail(error instanceof UnknownMember ? "form" : check, error.code, error.message);
      } else if (this.hasNewerLayout) {
        this.skip(check, "This page cannot read that part of the file.");
      } else {
        this.fail(check, "MALFORMED", wrongShape);
      }
      return false;
    }
  }

  /**
   * Keeps checks that were not made in full from passing on the strength of other receipts or files.
   * @param {Check[]} unfinished
   */
  cutShort(unfinished) {
    for (const check of unfinished) {
      this.skip(check, "It was not made in full, since another check did not pass.");
    }
  }

  /**
   * Adds the report on a second file. Each check then has the worse of its two outcomes.
   * @param {Report} other
   */
  join(other) {
    const checksOfOneFile = checks.filter((check) => !["history", "agreement", ...optionalChecks].includes(check));
    for (const report of [this, other]) {
      if (report.verdict !== "valid") {
        const reached = new Set(report.notes.map((note) => note.check));
        report.cutShort(checksOfOneFile.filter((check) => !reached.has(check)));
      }
    }
    this.notes.push(...other.notes);
    this.failures.push(...other.failures);
    this.questions.push(...other.questions);
    this.warnings.push(...other.warnings);
    this.claims.push(...other.claims);
    this.heads.push(...other.heads);
  }

  get verdict() {
    if (this.failures.length > 0) {
      return "invalid";
    }
    return this.questions.length > 0 ? "unknown" : "valid";
  }

  /** Each check with its worst outcome, and at most two details of that outcome. */
  get rows() {
    const noted = new Set(this.notes.map(({ check }) => check));
    const listed = checks.filter((check) => noted.has(check) || !optionalChecks.includes(check));
    return listed.map((check) => {
      const title = titles[check];
      for (const status of worstFirst) {
        const notes = this.notes.filter((note) => note.check === check && note.status === status);
        const details = [...new Set(notes.map((note) => note.detail))];
        if (details.length > 0) {
          return { title, status, detail: details.slice(0, 2).join(" ") };
        }
      }
      const detail = this.failures.length > 0 ? "It was not reached." : "This file has nothing of the kind.";
      return { title, status: "not checked", detail };
    });
  }
}
