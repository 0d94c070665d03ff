// Package contain decides whether one JSON Schema accepts every value that another accepts, and
// finds a counterexample if it does not.
//
// # Method
//
// Schema A is contained in schema B exactly when no value satisfies "A and not B". Containment
// is therefore a question of satisfiability, and it is answered as an SMT solver would answer it.
//
//  1. The validator's compiler reads each schema, and settles its dialect and its references
//     (compile.go). A subschema that is invalid, or that refers to another document, becomes an
//     opaque atom, so that the rest can still be compared (opaque.go).
//  2. The compiled schema is translated (translate.go, unevaluated.go) into a formula of "and",
//     "not" and a few atoms, such as "is a number of at least 3" or "has a member x that
//     satisfies F" (formula.go). Formulas are hash-consed: equal formulas are one node. A part
//     that both schemas share thus meets its own negation, and cancels without being understood.
//  3. The solver takes one JSON type at a time (solve.go), and runs a DPLL search with unit
//     propagation over the formula's Boolean structure (dpll.go).
//  4. Each conjunction of literals, which are atoms and negated atoms, goes to the theory solver
//     for that type (string.go, number.go, object.go, array.go). It proposes a value, or proves
//     that there is none. The theories of objects and arrays call the solver again for each
//     member and item.
//
// A value that satisfies a formula is called a model of it.
//
// # Answers
//
// The two definite answers rest on different grounds. [None] is the solver's proof that there is
// no model. [Found] is given only after an independent validator has confirmed the model against
// the schemas themselves. Anything else is [Unknown], with a reason.
//
// # The budget
//
// The problem takes exponential time at worst, so all work draws on a budget of steps
// (budget.go). A search that spends its budget answers [Unknown]. Steps are counted and not
// timed, so the same schemas get the same answer on every machine.
//
// This makes the order of the work a part of the rules. Formulas are numbered as they are made,
// and those numbers order the search. A change to the order in which formulas are made, or to what
// a step costs, can change an example or a verdict. For the same reason, no code here makes a
// formula or spends a step while it ranges over a map.
package contain
