export { loadHclParser } from "./syntax/hclParser.ts";
