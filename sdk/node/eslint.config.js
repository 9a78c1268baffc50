import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

// typescript-eslint needs the compiler API of TypeScript 6, so package.json installs that as
// "typescript", and TypeScript 7, whose tsc builds the library, as "@typescript/native".
export default defineConfig(
  { ignores: ["lib", "src/wire.ts"] },
  js.configs.recommended,
  { languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  {
    files: ["src/**"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
