import type { Value } from "../values/Value.ts";
import type { Reply } from "./Reply.ts";

export interface ProvisionRequest {
  /** The address of the instance that was created. */
  address: string;
  state: Value;
  config: Value;
}

/** Something that runs after a create. An error diagnostic from `apply` taints the object. */
export interface Provisioner {
  validate(request: { address: string; config: Value }): Promise<Reply>;
  apply(request: ProvisionRequest, output: (text: string) => void): Promise<Reply>;
  stop(): Promise<void>;
  close(): Promise<void>;
}
