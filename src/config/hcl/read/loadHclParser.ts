export { loadHclParser } from "../../../hcl/syntax/hclParser.ts";
