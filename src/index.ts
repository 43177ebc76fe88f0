export type {
  CheckOptions,
  InvariantContext,
  Progress,
  RunOptions,
  Snapshot,
  TypeOptions,
} from "./check/CheckOptions.ts";
export { checkProvider } from "./check/checkProvider.ts";
export { recording, type Recording } from "./check/gate/recording.ts";
export { recordProvider } from "./check/gate/recordProvider.ts";
export { checkDynamicProvider } from "./check/pulumi/checkDynamicProvider.ts";
export type { DynamicOptions } from "./check/pulumi/DynamicOptions.ts";
export type { Finding, Report, ResourceReport } from "./check/Report.ts";
export { checkStack } from "./check/stack/checkStack.ts";
export type { ProvisionerSource, StackOptions, StackProvider, StackSetup } from "./check/stack/StackOptions.ts";
export { withStack, type Stack } from "./check/stack/withStack.ts";
export { sweep, type SweepOptions, type SweepReport } from "./check/sweep.ts";
export type { StoredCase as Case } from "./config/storedCase.ts";
export type { ResourceCase, ResourceStep as Step } from "./config/ResourceCase.ts";
export { plugin } from "./plugin/plugin.ts";
export { defineProvider } from "./provider/defineProvider.ts";
export type { Provider, ProviderSource } from "./provider/Provider.ts";
export type { BlockDefinition, ProviderDefinition, ResourceDefinition, Values } from "./provider/ProviderDefinition.ts";
export type { Provisioner } from "./provider/Provisioner.ts";
export { Rejection } from "./provider/Rejection.ts";
export type { DynamicProvider } from "./pulumi/DynamicProvider.ts";
export { formatReport } from "./report/formatReport.ts";
export { writeFindings } from "./report/hcl/writeFindings.ts";
export { formatHtml } from "./report/html/formatHtml.ts";
export { localExec } from "./stack/localExec.ts";
export { Registry } from "./stack/Registry.ts";
export type { Command, Executor } from "./stack/spawnCommand.ts";
export type { StackCase, StackStep } from "./stack/StackCase.ts";
export { UsageError } from "./values/UsageError.ts";
export { isUnknown, unknown, type Value } from "./values/Value.ts";
