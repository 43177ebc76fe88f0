import type { Reply } from "../provider/Provider.ts";
import type { Provisioner } from "../provider/Provisioner.ts";
import { CallRecord } from "./CallRecord.ts";
import { pairOf, type Pair } from "./Pair.ts";

/** How an apply ended, with what it printed on the way. */
type Applied = { output: string[] } & ({ reply: Reply } | { error: () => unknown });

function ending(applied: Applied): Reply {
  if ("error" in applied) throw applied.error();
  return applied.reply;
}

/** A provisioner and its replay twin, which prints the same output and executes nothing. */
export function provisionerPair(provisioner: Provisioner): Pair<Provisioner> {
  const record = new CallRecord();
  const real: Provisioner = {
    validate: (request) =>
      record.real({ method: "validate", address: request.address }, request, (own) => provisioner.validate(own)),
    async apply(request, print) {
      const applied = await record.real(
        { method: "apply", address: request.address },
        request,
        async (own): Promise<Applied> => {
          const output: string[] = [];
          try {
            const reply = await provisioner.apply(own, (text) => (output.push(text), print(text)));
            return { output: [...output], reply };
          } catch (error) {
            // Behind a function, the error keeps its class when the record is copied.
            return { output: [...output], error: () => error };
          }
        },
      );
      return ending(applied);
    },
    stop: () => provisioner.stop(),
    close: () => provisioner.close(),
  };
  const shadow: Provisioner = {
    validate: (request) => record.replay({ method: "validate", address: request.address }, request),
    async apply(request, print) {
      const applied = await record.replay<Applied>({ method: "apply", address: request.address }, request);
      for (const text of applied.output) print(text);
      return ending(applied);
    },
    stop: async () => {},
    close: async () => {},
  };
  return pairOf(record, real, shadow);
}
