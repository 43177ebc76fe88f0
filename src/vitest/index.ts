export { describeDynamicProvider } from "./describeDynamicProvider.ts";
export { describeProvider } from "./describeProvider.ts";
export { describeStack } from "./describeStack.ts";
export type { TestOptions } from "./reportTest.ts";
