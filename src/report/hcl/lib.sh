# shellcheck shell=sh
# The functions that run.sh calls. This file is the same in every reproduction, and run.sh says what to look for:

: "${here?the folder of the reproduction}" "${summary?the finding in one line}" "${note?what to add if it shows}"
: "${rule?its rule}" "${fault_step?the step in which it should show}" "${attribute?the attribute at fault, if any}"
: "${node?the resource at fault}" "${address?a pattern for the address of its instance}"
: "${several?set if there are other instances, whose faults do not count}"
: "${imported?the name of what an import plans}" "${holders?how the names of our own terraform_data begin}"
: "${unjudged?set if the CLI cannot tell that the fault is absent}"
: "${excused?how the log begins for a fault that core excuses}" "${words?a pattern for an error that is the fault}"
: "${echoes?a pattern for the error that the check met, which need not be the fault wherever it shows}"

give_up() {
  printf '%s\n' "$*" >&2
  [ -z "$root" ] || [ -n "$left" ] || rm -rf "$root"
  exit 2
}
root='' left='' current='' showed='' halted='' refused='' refusal=refused accepted='' echoed='' intended='' met=''

# need NAME...: these environment variables must be set.
need() {
  missing=
  for name; do printenv "$name" >/dev/null || missing="$missing $name"; done
  [ -z "$missing" ] || give_up "Set these environment variables first:$missing"
}

# begin NAME...: makes a working directory, and drops all of the environment but these variables.
begin() {
  CLI=$(command -v "$CLI" || command -v tofu || command -v terraform) || give_up "Install tofu or terraform, or set CLI."
  CLI=$(absolute "$CLI")
  passed=" PATH HOME TMPDIR $* "
  names=$(awk 'BEGIN { for (name in ENVIRON) if (name ~ /^[A-Za-z_][A-Za-z0-9_]*$/) print name }')
  for name in $names; do
    case $passed in *" $name "*) continue ;; esac
    case $name in
      TF_VAR_* | CLI | PROVIDER | PROVIDER_* | CANDIDATE | CANDIDATE_* | DRIFT | TIME_LIMIT) ;;
      *) unset "$name" 2>/dev/null ;;
    esac
  done
  root=$(mktemp -d) && mkdir "$root/work" "$root/home" "$root/plugins" || exit 2
  cp "$here/providers.tf" "$root/work" && : >"$root/cli.tfrc" || exit 2
  state=$root/work/terraform.tfstate overrides=''
  export RUN_ROOT="$root" RUN_SIDE=release TF_CLI_CONFIG_FILE="$root/cli.tfrc" TF_LOG_CORE=warn TF_LOG_PATH="$root/core.log"
  export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0 TF_DISABLE_PLUGIN_TLS=1
  # One call at a time, so that a crash or a hang belongs to the instance that the CLI names.
  [ -z "$several" ] || export TF_CLI_ARGS_plan=-parallelism=1 TF_CLI_ARGS_apply=-parallelism=1
  trap 'halted=interrupted; finish' INT TERM HUP
}

absolute() {
  case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac
}

# provider NAME FILE [CANDIDATE]: has the CLI run one of these binaries, as RUN_SIDE says, with no init and no download.
provider() {
  for file in "$2" "${3-$2}"; do
    if [ ! -f "$file" ] || [ ! -x "$file" ]; then
      give_up "There is no provider at '$file'. Set PROVIDER, or the like at the top of run.sh, to its path."
    fi
  done
  folder=$root/plugins/$1
  mkdir "$folder" && absolute "$2" >"$folder/release" && absolute "${3-$2}" >"$folder/candidate" || exit 2
  cat >"$folder/terraform-provider-$1" <<'END'
#!/bin/sh
folder=$RUN_ROOT/plugins/${0##*/terraform-provider-}
echo $$ >"$folder/pid"
HOME=$RUN_ROOT/home exec "$(cat "$folder/$RUN_SIDE")"
END
  chmod +x "$folder/terraform-provider-$1"
  overrides=$(printf '%s\n    "tfshadow.invalid/local/%s" = "../plugins/%s"' "$overrides" "$1" "$1")
  printf 'provider_installation {\n  dev_overrides {%s\n  }\n}\n' "$overrides" >"$root/cli.tfrc"
}

step() {
  [ -z "$halted$showed" ] || finish
  current=$1 intended='' met=''
  printf '\n=== Step %s: %s\n' "$1" "$2"
}

# The case means this step to end in an error.
expect_error() {
  intended=yes
}

# saw RULE [WORDS]: reports what the CLI has shown of the instance at fault.
saw() {
  printf '\nSeen in step %s: %s\n' "$current" "$*"
  if [ "$1" = "$rule" ] && [ "$current" = "$fault_step" ]; then showed=yes; fi
}

said() {
  grep -Eq "$1" "$root/output"
}

erred() {
  grep -Eq -e "$1" "$root/errors"
}

quietly() {
  "$CLI" -chdir="$root/work" "$@" 2>/dev/null
}

# cli ARGUMENT...: runs the CLI and shows its output. Ends a provider that outlasts TIME_LIMIT, if that is set.
cli() {
  printf '\n$ %s %s\n' "$(basename "$CLI")" "$*"
  : >"$TF_LOG_PATH"
  rm -f "$root/hung" "$root"/plugins/*/pid
  [ -z "$TIME_LIMIT" ] || { watch_providers >/dev/null 2>&1 & watcher=$!; }
  { "$CLI" -chdir="$root/work" "$@" -no-color 2>&1; echo $? >"$root/status"; } | tee "$root/output"
  [ -z "$TIME_LIMIT" ] || kill "$watcher" 2>/dev/null
  [ -z "$excused" ] || tolerated
  if [ -n "$echoes" ] && errors && erred "$echoes"; then echoed=yes; fi
  [ "$(cat "$root/status")" = 0 ]
}

watch_providers() {
  seconds=0
  while sleep 1 && [ -d "$root" ]; do
    seconds=$((seconds + 1))
    [ $((seconds % TIME_LIMIT)) = 0 ] || continue
    : >"$root/hung"
    for file in "$root"/plugins/*/pid; do kill -9 "$(cat "$file")"; done
  done
}

# A pattern for a mention of the instance at fault, or of what an import plans in its place.
mention() {
  [ -z "$several" ] || [ -z "$node" ] || printf ' (%s|%s[.]%s(\\[[^ ]*)?)[ ,.:]' "$address" "${node%.*}" "$imported"
}

# What core excuses in a reply of the legacy SDK is only in its log.
tolerated() {
  MENTION=$(mention) awk -v words="$excused" \
    '/^[0-9]+-[0-9]+-[0-9]+T/ { inside = index($0, words) && $0 ~ ENVIRON["MENTION"] } inside' "$TF_LOG_PATH" >"$root/excused"
  grep -Fq -e "- ${attribute:+.}$attribute" "$root/excused" || return 0
  cat "$root/excused"
  saw "$rule" '(excused)'
}

# errors [PATTERN]: keeps the last command's errors that match, each on one line and without the source that it quotes.
errors() {
  MENTION=$1 awk '
    function flush() { if (text ~ /^Error: / && text ~ ENVIRON["MENTION"]) print text; text = "" }
    /^(Error|Warning): / { flush() }
    NF && !/^ +([0-9]+:|[^ -~])/ { $1 = $1; text = text $0 " " }
    END { flush() }' "$root/output" >"$root/errors"
}

# Names the rule behind the kept errors, if core does.
broken_rule() {
  if [ -f "$root/hung" ]; then echo timeout
  elif erred '^Error: (Plugin did not respond|The terraform-provider.* plugin crashed)'; then echo crash
  elif erred '^Error: Provider produced invalid plan'; then echo invalid-plan
  elif erred '^Error: Provider produced inconsistent final plan'; then echo inconsistent-final-plan
  elif erred '^Error: Provider (produced inconsistent result|returned invalid result object)'; then echo inconsistent-result
  elif erred '^Error: (Provider produced (invalid|null) object|Invalid resource state|Failed to encode)'; then echo invalid-object
  elif erred '^Error: Invalid provider response'; then
    # Core has one headline for a write-only value in any reply.
    case $rule in invalid-plan | inconsistent-result) echo "$rule" ;; *) echo invalid-object ;; esac
  elif erred '^Error: (Failed to load plugin schemas|Invalid provider configuration|No value for required var)'; then echo setup
  elif said "^$address( .*)?: Destroying" && ! said "^$address( .*)?: Destruction complete"; then echo provider-error
  fi
}

# Where the fault is one particular error, no other may pass for it.
judge_words() {
  if erred "$words" && [ ! -f "$root/hung" ] && ! said 'plugin crashed'; then failure=$rule
  elif [ "$failure" = "$rule" ] || [ "$failure:$rule" = refused:stack-error ]; then failure='another error'
  fi
}

# try RULE ARGUMENT...: runs the CLI. A failure that core does not name is taken as RULE.
try() {
  unnamed=$1 elsewhere=''
  shift
  cli "$@" && return
  errors "$(mention)"
  if [ -n "$several" ] && [ ! -s "$root/errors" ]; then elsewhere=yes && errors; fi
  failure=$(broken_rule) met=$(cat "$root/errors")
  failure=${failure:-$unnamed}
  case $intended:$failure in yes:provider-error | yes:import-diff | yes:shadow-mismatch) failure=refused ;; esac
  [ -z "$words" ] || [ "$current" != "$fault_step" ] || judge_words
  if [ -n "$elsewhere" ]; then printf '\nSeen in step %s, in another instance: %s\n' "$current" "$failure"; else saw "$failure"; fi
  case $failure$elsewhere in
    refused) refused="$refused $current" ;;
    refusedyes) refused="$refused $current" && [ "$current" = "$fault_step" ] && halted='an error in another instance' ;;
    import-diff) ;;
    *) halted=$failure${elsewhere:+ in another instance} ;;
  esac
  return 1
}

# action PATTERN: what the last plan would do to that instance, if anything.
action() {
  if said "# $1 (must be|will be|is tainted, so .*) replaced"; then echo replace
  elif said "# $1 will be updated"; then echo update
  elif said "# $1 will be created"; then echo create
  # A refresh that returns an unknown value makes an update that OpenTofu cannot print.
  elif [ -z "$several" ] && said '^Failed to marshal plan to json: value is not known'; then echo update
  fi
}

configure() {
  if [ -n "$1" ]; then cp "$here/$1" "$root/work/main.tf"; else rm -f "$root/work/main.tf"; fi
}

# refused_unknown KNOWN COMMAND: tells whether the config that was just refused passes once all is known.
refused_unknown() {
  [ -n "$1" ] && [ -z "$halted$elsewhere" ] || return 0
  configure "$1"
  if cli "$2"; then saw unknown-refused; fi
}

# An apply that fails before it has a plan may have failed on the state, which a plan with no config then does too.
refreshes() {
  if [ -z "$halted$showed$intended" ] && said ': Refreshing state' && ! said '^Plan: '; then
    configure ''
    try provider-error plan
  fi
}

# validate FILE [KNOWN]
validate() {
  configure "$1"
  try "$refusal" validate || { refused_unknown "$2" validate && configure "$1"; }
}

# plan FILE [KNOWN]
plan() {
  configure "$1"
  try "$refusal" plan || { refused_unknown "$2" plan && configure "$1"; }
}

# apply FILE [KNOWN]: after a refusal, the last config that was applied is in force again.
apply() {
  configure "$1"
  # To destroy an earlier step's terraform_data would make a cycle with create_before_destroy.
  grep -Eos "\"terraform_data\.${holders}[0-9_]+\"" "$state" | tr -d '"' | sort -u | while read -r old; do
    quietly state rm "$old" </dev/null >/dev/null
  done
  try "$refusal" apply -auto-approve && accepted=${2:-$1} && return
  said "^terraform_data\.$holders.*: Creating" || { refreshes && refused_unknown "$2" plan; }
  configure "$accepted"
  return 1
}

# A parent that changes can make the instance at fault change with it, which is no fault of that one.
changes_by_itself() {
  [ -n "$several" ] && [ "$current" = "$fault_step" ] || return 0
  try provider-error plan "$1" "-target=$node" || return
  grep -E '^  # .* (will be (created|updated|replaced)|must be replaced|is tainted)' "$root/output" |
    grep -Fqv -e "# $node " -e "# ${node}[" || return 0
  # It is, if the attribute changes to a value that does not wait for the parent.
  ADDRESS="^  # $address (will|must|is) " awk -v name="$attribute" '
    /^  # [^(]/ { inside = $0 ~ ENVIRON["ADDRESS"]; own = 0 }
    /^      [-+~] / { own = inside && $2 == name; changes += own }
    own && /known after apply/ { waits = 1 }
    END { exit waits || !changes }' "$root/output" && return
  halted='a parent changes too'
  return 1
}

# The plans after an apply must be empty, without a refresh and with one.
replan() {
  pending=''
  for flag in -refresh=false -refresh=true; do
    try provider-error plan "$flag" || return
    planned=$(action "$address")
    [ -z "$planned$(action '.*')" ] || pending=yes
    [ -z "$planned" ] || break
  done
  [ -z "$planned" ] || { changes_by_itself "$flag" && saw perpetual-diff "($planned)"; } || return
  [ -n "$showed" ] || [ -z "$pending" ] || try refused apply -auto-approve
}

refresh() {
  try provider-error apply -refresh-only -auto-approve
}

# expect FILE: has the CLI work out the expectations that stand in a file.
expect() {
  cp "$here/$1" "$root/work/beside.tf"
  cli plan -refresh=false
  rm "$root/work/beside.tf"
  if said '^  \+ tfshadow_expected += false'; then saw "$rule"
  elif ! said '^  \+ tfshadow_expected += true'; then halted='the CLI cannot work out the expectation'
  fi
}

# unmet PATTERN: tells whether the step has missed the error that it expects. No pattern means one that grep cannot take.
unmet() {
  [ -z "$halted" ] || return
  # Without the place that the CLI puts between a summary and its detail.
  printf '%s\n' "$met" | sed -E 's/( with [^ ]*,)? on [^ ]* line [0-9]+[^:]*:/:/' >"$root/errors"
  if [ -z "$met" ]; then saw "$rule"
  elif [ -n "$1" ] && erred "$1"; then echoed=''
  elif [ -n "$1" ] && [ -n "$echoes" ] && erred "$echoes"; then saw "$rule"
  else halted='an error that may be the expected one'
  fi
}

# import FILE RULE: plans an import beside the state. It is never applied.
import() {
  cp "$here/$1" "$root/work/beside.tf"
  try "$2" plan && planned=$(action "[^ .]*[.]$imported(\[.*])?") && [ -n "$planned" ] && saw import-diff "($planned)"
  rm "$root/work/beside.tf"
}

# compare_import FILE: has the candidate import what the release made.
compare_import() {
  RUN_SIDE=candidate
  import "$1" import-diff
  RUN_SIDE=release
}

# digest OBJECT: a hash of what the state has for it, or nothing.
digest() {
  printf 'nonsensitive(sensitive(sha256(jsonencode(%s))))\n' "$1" | quietly console | grep -E '^"[0-9a-f]{64}"'
}

# drift HOOK OBJECT: has the user change the object, which a refresh must then notice.
drift() {
  before=$(digest "$2") || return
  if [ -n "$DRIFT" ]; then
    (cd "$root/work" && sh -c "$DRIFT" drift "$1" "$2") || halted=drift
  else
    printf 'Do what the drift hook "%s" does to %s (the state is in %s), then press Enter. ' "$1" "$2" "$root/work"
    read -r _ || halted=drift
  fi
  [ -z "$halted" ] && refresh || return
  [ "$before" != "$(digest "$2")" ] || saw drift-missed
  try refused apply -auto-approve
}

destroy() {
  accepted=''
  configure ''
  [ ! -f "$state" ] || try provider-error apply -auto-approve
}

# Destroys the resource at fault while its parents stand, then refreshes it from the earlier state.
destroy_and_look() {
  configure ''
  cp "$state" "$root/before.tfstate" 2>/dev/null && try provider-error apply -auto-approve -destroy "-target=$node" || return
  cp "$root/before.tfstate" "$state"
  try provider-error plan -destroy "-target=$node" && said "# $address will be destroyed" && saw "$rule"
}

# From here on the candidates hold the state.
handover() {
  RUN_SIDE=candidate refusal=shadow-mismatch
}

# compare [validate]: has the candidate plan the release's state and config. It applies nothing.
compare() {
  printf '\n=== The candidate, on what the release made\n'
  RUN_SIDE=candidate
  try shadow-mismatch validate && [ -z "$1" ] && try upgrade-error plan -destroy -refresh=false &&
    try shadow-mismatch plan && candidate_planned
  RUN_SIDE=release
}

candidate_planned() {
  theirs=$(action "$address")
  if [ -z "$theirs" ]; then
    said '^  [-+~] tfshadow_compared_' && saw shadow-mismatch
  elif changes_by_itself -refresh=true; then
    printf '\n=== The release, on the same\n'
    RUN_SIDE=release
    try provider-error plan || return
    case $(action "$address"):$theirs in :* | update:replace | update:create) saw upgrade-diff "($theirs)" ;; esac
  fi
}

show() {
  cli show
}

# Destroys what is left, and gives the verdict.
finish() {
  trap '' INT TERM HUP
  rm -f "$root"/work/main.tf "$root"/work/beside.tf
  if grep -qs '"instances"' "$state"; then
    printf '\n=== Cleaning up\n'
    excused=
    cli apply -auto-approve || cli apply -auto-approve -refresh=false || left=yes
  fi
  if [ -n "$left" ]; then printf '\nObjects could not be destroyed. Their state is in %s\n' "$root/work"; else rm -rf "$root"; fi
  if [ -n "$showed" ]; then
    printf '\nREPRODUCED: %s\n' "$summary"
    [ -z "$note" ] || printf '%s\n' "$note"
    exit 1
  fi
  [ -z "$halted" ] || give_up "UNDECIDED: step $current stopped for another reason ($halted)."
  [ -z "$unjudged" ] || give_up "UNDECIDED: the CLI has no check for this. Look in the output above for: $summary"
  [ -z "$echoed" ] || give_up "UNDECIDED: the error that the check met is in the output above, but not as $rule in step $fault_step."
  printf '\nNOT REPRODUCED: %s did not show in step %s.\n' "$rule" "$fault_step"
  [ -z "$refused" ] || printf 'There was an ordinary error in step:%s\n' "$refused"
  exit 0
}
