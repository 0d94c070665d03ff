import js from "@eslint/js";

// tsc knows Node's globals, so it is left to find undefined names.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
