import js from "@eslint/js";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import { fileURLToPath } from "node:url";
import typescript from "typescript-eslint";

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL(".gitignore", import.meta.url))),
  { ignores: ["**/dist/", "**/out/"] },
  js.configs.recommended,
  { files: ["**/*.ts", "**/*.mts"], extends: [typescript.configs.recommended] },
  // Browser tests hold code for both sides.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
