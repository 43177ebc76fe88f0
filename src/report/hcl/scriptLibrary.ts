/** The shell functions that every `run.sh` calls. It holds no text of a user or a provider. */
export const scriptLibrary = String.raw`# The functions that run.sh calls. This file is the same in every reproduction.

give_up() {
  printf '%s\n' "$*" >&2
  exit 2
}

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
  for name in $(awk 'BEGIN { for (name in ENVIRON) if (name ~ /^[A-Za-z_][A-Za-z0-9_]*$/) print name }'); do
    case $passed in *" $name "*) continue ;; esac
    case $name in
      TF_VAR_* | CLI | PROVIDER | CANDIDATE | DRIFT | TIME_LIMIT) ;;
      *) unset "$name" 2>/dev/null ;;
    esac
  done
  root=$(mktemp -d) && mkdir "$root/work" "$root/home" "$root/plugin" || exit 2
  cp "$here/providers.tf" "$root/work" || exit 2
  # The CLI runs the file in ../plugin in place of a release, so there is no init and no download.
  printf 'provider_installation {\n  dev_overrides {\n    "%s" = "../plugin"\n  }\n}\n' "$source" >"$root/cli.tfrc"
  cat >"$root/plugin/terraform-provider-$(basename "$source")" <<'END'
#!/bin/sh
echo $$ >"$RUN_ROOT/pid"
HOME=$RUN_ROOT/home exec "$RUN_PROVIDER"
END
  chmod +x "$root"/plugin/*
  export RUN_ROOT="$root" TF_CLI_CONFIG_FILE="$root/cli.tfrc" TF_LOG_CORE=warn TF_LOG_PATH="$root/core.log"
  export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0 TF_DISABLE_PLUGIN_TLS=1
  current= showed= halted= refused= left= refusal=refused
  trap 'halted=interrupted; finish' INT TERM HUP
}

absolute() {
  case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac
}

# use FILE: the provider binary that the next commands run.
use() {
  [ -f "$1" ] && [ -x "$1" ] || give_up "There is no provider at '$1'. Set PROVIDER, or CANDIDATE, to its path."
  RUN_PROVIDER=$(absolute "$1")
  export RUN_PROVIDER
}

step() {
  [ -z "$halted$showed" ] || finish
  current=$1
  printf '\n=== Step %s: %s\n' "$1" "$2"
}

# saw RULE [WORDS]: reports what the CLI has shown.
saw() {
  printf '\nSeen in step %s: %s\n' "$current" "$*"
  if [ "$1" = "$rule" ] && [ "$current" = "$fault_step" ]; then showed=yes; fi
}

said() {
  grep -Eq "$1" "$root/output"
}

# cli ARGUMENT...: runs the CLI and shows its output. Ends a provider that outlasts TIME_LIMIT, if that is set.
cli() {
  printf '\n$ %s %s\n' "$(basename "$CLI")" "$*"
  : >"$TF_LOG_PATH"
  rm -f "$root/hung"
  [ -z "$TIME_LIMIT" ] || { watch_provider >/dev/null 2>&1 & watcher=$!; }
  { "$CLI" -chdir="$root/work" "$@" -no-color 2>&1; echo $? >"$root/status"; } | tee "$root/output"
  [ -z "$TIME_LIMIT" ] || kill "$watcher" 2>/dev/null
  [ -z "$excused" ] || tolerated
  [ "$(cat "$root/status")" = 0 ]
}

watch_provider() {
  seconds=0
  while sleep 1 && [ -d "$root" ]; do
    seconds=$((seconds + 1))
    [ $((seconds % TIME_LIMIT)) != 0 ] || { : >"$root/hung" && kill -9 "$(cat "$root/pid")"; }
  done
}

# What core excuses in a reply of the legacy SDK is only in its log.
tolerated() {
  awk -v words="$excused" '/^[0-9]+-[0-9]+-[0-9]+T/ { inside = index($0, words) } inside' "$TF_LOG_PATH" >"$root/excused"
  grep -Fq -e "- $attribute" "$root/excused" || return 0
  cat "$root/excused"
  saw "$rule" '(excused)'
}

# try RULE ARGUMENT...: runs the CLI. A failure that core does not name is taken as RULE.
try() {
  failure=$1
  shift
  cli "$@" && return
  if [ -f "$root/hung" ]; then failure=timeout
  elif said '^Error: (Plugin did not respond|The terraform-provider.* plugin crashed)'; then failure=crash
  elif said '^Error: Provider produced invalid plan'; then failure=invalid-plan
  elif said '^Error: Provider produced inconsistent final plan'; then failure=inconsistent-final-plan
  elif said '^Error: Provider (produced inconsistent result|returned invalid result object)'; then failure=inconsistent-result
  elif said '^Error: (Provider produced (invalid|null) object|Invalid resource state|Failed to encode)'; then failure=invalid-object
  elif said '^Error: Invalid provider response'; then failure=$(write_only_rule)
  elif said '^Error: (Failed to load plugin schemas|Invalid provider configuration|No value for required var)'; then failure=setup
  elif said "^$address.*: Destroying" && ! said "^$address.*: Destruction complete"; then failure=provider-error
  fi
  saw "$failure"
  case $failure in refused) refused="$refused $current" ;; import-diff) ;; *) halted=$failure ;; esac
  return 1
}

# Core has one headline for a write-only value in any reply.
write_only_rule() {
  case $rule in invalid-plan | inconsistent-result) echo "$rule" ;; *) echo invalid-object ;; esac
}

# action ADDRESS: what the last plan would do to it, if anything.
action() {
  if said "# $1 (must be|is tainted, so .*) replaced"; then echo replace
  elif said "# $1 will be updated"; then echo update
  elif said "# $1 will be created"; then echo create
  # A refresh that returns an unknown value makes an update that OpenTofu cannot print.
  elif said '^Failed to marshal plan to json: value is not known'; then echo update
  fi
}

configure() {
  cp "$here/$1" "$root/work/main.tf"
}

# refused_unknown KNOWN FILE COMMAND: tells whether the config that was just refused passes once all is known.
refused_unknown() {
  [ -n "$1" ] && [ -z "$halted" ] || return 0
  configure "$1"
  if cli "$3"; then saw unknown-refused; fi
  configure "$2"
}

# validate FILE [KNOWN]
validate() {
  configure "$1"
  try "$refusal" validate || refused_unknown "$2" "$1" validate
}

# apply FILE [KNOWN]
apply() {
  configure "$1"
  # To destroy an earlier step's terraform_data would make a cycle with create_before_destroy.
  for old in $(grep -Eos '"terraform_data\.step_[0-9]+"' "$root/work/terraform.tfstate" | tr -d '"' | sort -u); do
    "$CLI" -chdir="$root/work" state rm "$old" >/dev/null 2>&1
  done
  try "$refusal" apply -auto-approve && return
  said '^terraform_data.*: Creating' || refused_unknown "$2" "$1" plan
  return 1
}

# The plans after an apply must be empty, without a refresh and with one.
replan() {
  for flag in -refresh=false -refresh=true; do
    try provider-error plan "$flag" || return
    planned=$(action "$address")
    [ -z "$planned" ] || break
  done
  [ -n "$planned" ] || return 0
  saw perpetual-diff "($planned)"
  [ -n "$showed" ] || try refused apply -auto-approve
}

refresh() {
  try provider-error apply -refresh-only -auto-approve
}

# import FILE RULE: plans an import beside the state. It is never applied.
import() {
  cp "$here/$1" "$root/work/import.tf"
  try "$2" plan && planned=$(action "$imported") && [ -n "$planned" ] && saw import-diff "($planned)"
  rm "$root/work/import.tf"
}

# drift HOOK: has the user change the object, which a refresh must then notice.
drift() {
  before=$("$CLI" -chdir="$root/work" show -json)
  if [ -n "$DRIFT" ]; then
    (cd "$root/work" && sh -c "$DRIFT" drift "$1") || halted=drift
  else
    printf 'Do what the drift hook "%s" does (the state is in %s), then press Enter. ' "$1" "$root/work"
    read -r _ || halted=drift
  fi
  [ -z "$halted" ] && refresh || return
  [ "$before" != "$("$CLI" -chdir="$root/work" show -json)" ] || saw drift-missed
  try refused apply -auto-approve
}

destroy() {
  rm -f "$root/work/main.tf"
  [ -f "$root/work/terraform.tfstate" ] || return 0
  cp "$root/work/terraform.tfstate" "$root/before.tfstate"
  try provider-error apply -auto-approve && [ "$rule" = destroy-incomplete ] || return
  cp "$root/before.tfstate" "$root/work/terraform.tfstate"
  try provider-error plan && said "# $address will be destroyed" && saw destroy-incomplete
}

# From here on the candidate holds the state.
handover() {
  use "$CANDIDATE"
  refusal=shadow-mismatch
}

# compare [validate]: has the candidate plan the release's state and config. It applies nothing.
compare() {
  printf '\n=== The candidate, on what the release made\n'
  use "$CANDIDATE"
  try shadow-mismatch validate && [ -z "$1" ] && try upgrade-error plan -destroy -refresh=false &&
    try shadow-mismatch plan && candidate_planned
  use "$PROVIDER"
}

candidate_planned() {
  theirs=$(action "$address")
  if [ -z "$theirs" ]; then
    said '^Changes to Outputs' && saw shadow-mismatch
  else
    printf '\n=== The release, on the same\n'
    use "$PROVIDER"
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
  rm -f "$root"/work/main.tf "$root"/work/import.tf
  if grep -qs '"instances"' "$root/work/terraform.tfstate"; then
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
  printf '\nNOT REPRODUCED: %s did not show in step %s.\n' "$rule" "$fault_step"
  [ -z "$refused" ] || printf 'There was an ordinary error in step:%s\n' "$refused"
  exit 0
}
`;
