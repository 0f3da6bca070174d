import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { "curly": "error", "eqeqeq": "error", "max-len": ["error", 120], "prefer-const": "error" } },
  { files: ["**/page/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/page/capture.js"], languageOptions: { globals: globals.audioWorklet } },
];
