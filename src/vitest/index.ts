export { describeProvider } from "./describeProvider.ts";
export type { TestOptions } from "./reportTest.ts";
