import js from "@eslint/js";
import globals from "globals";

export default [{ ignores: ["build", ".venv"] }, js.configs.recommended, { languageOptions: { globals: globals.browser } }];
