import js from "@eslint/js";

// The scripts are served as they are written, for strangers to read. These rules keep them plain.
const plainStyle = {
  curly: ["error", "all"],
  "brace-style": ["error", "1tbs"],
  eqeqeq: "error",
  "max-depth": ["error", 4],
  "max-len": ["error", { code: 120 }],
  "max-lines-per-function": ["error", { max: 60, skipBlankLines: true, skipComments: true }],
  "max-statements-per-line": ["error", { max: 1 }],
  "no-cond-assign": ["error", "always"],
  "no-else-return": "error",
  "no-implicit-coercion": "error",
  "no-multi-assign": "error",
  "no-nested-ternary": "error",
  "no-return-assign": ["error", "always"],
  "no-sequences": ["error", { allowInParentheses: false }],
  "no-shadow": "error",
  "no-unused-expressions": "error",
  "no-var": "error",
  "no-void": "error",
  "one-var": ["error", "never"],
  "prefer-const": "error",
};

export default [
  js.configs.recommended,
  // tsc knows the globals of browsers and of Node, so it is left to find undefined names.
  { rules: { ...plainStyle, "no-undef": "off" } },
];
