/** All that the rest of the code may know of a rule. Its check is the pure function that makes its faults. */
export interface RuleTraits {
  /** The usual one. A check may lower it where the evidence is weak. */
  severity: "error" | "warning";
  explanation: string;
  /** The call did not end, so each run that shows it is slow. */
  hangs?: true;
  /** To see it once is proof, so it is an error even if it never shows again. */
  conclusive?: true;
  /** A backend that is gone shows it too. */
  mayBeOutage?: true;
  /** It can leave a create without a usable answer. */
  losesCreates?: true;
  /** It shows in one attribute for many reasons, so the kind of value that brings it on tells its faults apart. */
  byTrigger?: true;
  /** It says nothing against a provider: the user's own configuration is at fault. */
  ofConfiguration?: true;
  /** It says that there was no object to judge, which no baseline makes up for, and `--accept` leaves it out. */
  ofNothing?: true;
  /** It names objects that exist now. All of them are shown, and `--accept` leaves it out. */
  listsObjects?: true;
  /** It is about objects that users have already, so it is listed first if it would replace them. */
  ofExistingObjects?: true;
  /** How core's log begins where it excuses this in a legacy reply. */
  coreLogs?: string;
  /** The real CLI cannot show it, or can only if it has a second build. */
  cliNeeds?: "user code" | "candidate";
  /** What shows it under the real CLI, which has no word of its own for it. An `error` is the provider's own. */
  cliShows?: "refusal" | "error" | "expectation" | "leftover";
}

function rule(explanation: string, traits: Partial<RuleTraits> = {}): RuleTraits {
  return { severity: "error", explanation, ...traits };
}

export const RULES = {
  crash: rule("The provider panicked, exited or threw.", { conclusive: true, losesCreates: true }),
  timeout: rule("A call gave no reply in time.", { hangs: true, losesCreates: true }),
  "invalid-plan": rule("A plan departs from its config.", { coreLogs: "produced an invalid plan" }),
  "inconsistent-final-plan": rule("The plan made at apply breaks a promise of the saved plan."),
  "inconsistent-result": rule("The result of an apply breaks a promise of its plan.", {
    losesCreates: true,
    coreLogs: "produced an unexpected new value",
  }),
  "invalid-object": rule("A read, an import or an upgrade returned what core cannot store."),
  "unknown-refused": rule("A config is refused while a value is unknown, and accepted once it is known."),
  "perpetual-diff": rule("The plan after an apply is not empty.", { byTrigger: true }),
  "provider-error": rule("The provider fails on its own object, or with an error that no config is to blame for.", {
    cliShows: "error",
    mayBeOutage: true,
  }),
  "import-diff": rule("An imported object does not match the config that made it."),
  "drift-missed": rule("A refresh did not notice a change behind the provider's back."),
  "destroy-incomplete": rule("An object is still there after its destroy.", { cliShows: "leftover" }),
  invariant: rule("One of the user's invariants does not hold.", { cliNeeds: "user code" }),
  "upgrade-error": rule("The candidate cannot load the release's state."),
  "upgrade-diff": rule("The candidate would change an object that the release leaves alone.", {
    ofExistingObjects: true,
  }),
  "schema-change": rule("The candidate's schema breaks configs that the release takes."),
  "shadow-mismatch": rule("The real side and its twin disagree.", { cliNeeds: "candidate" }),
  "argument-mutation": rule("The provider changed an object that was not its own."),
  "never-created": rule("No object of the type could be made, so nothing was checked.", { ofNothing: true }),
  leak: rule("Objects could not be destroyed.", { listsObjects: true }),
  "inventory-change": rule("The backend's inventory is not as it was before the run.", { listsObjects: true }),
  "stack-error": rule("The configuration cannot be applied as it is written.", {
    ofConfiguration: true,
    cliShows: "refusal",
  }),
  expectation: rule("A value or an error is not as the case expects.", {
    ofConfiguration: true,
    cliShows: "expectation",
  }),
  "pulumi-invalid-result": rule("A method returned what Pulumi cannot take."),
  "pulumi-missed-change": rule("diff reports no change for inputs that give other outputs."),
  "pulumi-ignored-input": rule("diff reports no change for an input that no output shows.", { severity: "warning" }),
  "pulumi-dropped-output": rule("update or read leaves out outputs that create returns."),
  "pulumi-stale-output": rule("update returns an output that does not follow its input."),
  "pulumi-drift": rule("read finds a change though nothing has touched the object."),
  "pulumi-lost-object": rule("An object that should exist is deleted, or dropped from the state."),
} satisfies Record<string, RuleTraits>;

export type Rule = keyof typeof RULES;
