export const pageStyle = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #d9dee5; --text: #1b222c; --quiet: #596474;
  --red: #b3261e; --red-well: #fde7e5; --amber: #815500; --amber-well: #fdf0cf; --green: #17693a; --green-well: #dcf3e3;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #181e27; --well: #11161d; --line: #2e3745; --text: #e3e8ef; --quiet: #9aa6b6;
    --red: #ff9c94; --red-well: #47201e; --amber: #f0c469; --amber-well: #3d3012; --green: #7fdca2; --green-well: #173825;
  }
}
* { box-sizing: border-box }
[hidden], html:not(.scripted) :is(.controls, .copy) { display: none !important }
body { max-width: 70rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.6rem } h1 .passed { color: var(--green) } h1 .failed { color: var(--red) }
h2 { margin: 2rem 0 .6rem; font-size: 1.15rem }
h3 { margin: 1rem 0 .3rem; font-size: .8rem; color: var(--quiet) }
p { margin: .35rem 0 } ul { margin: 0; padding-left: 1.2rem }
code, pre, .values td, .map tbody th { font: 13px/1.5 var(--mono) }
pre { margin: 0; padding: .6rem .8rem; max-height: 17rem; overflow: auto; border-radius: 6px; background: var(--well); tab-size: 4 }
.quiet { color: var(--quiet); font-size: .875rem }
.controls { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .4rem 1rem; align-items: center;
  margin-top: .8rem; padding: .6rem 0; background: var(--page) }
#search { flex: 1 1 16rem; padding: .45rem .7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit }
summary { cursor: pointer }
.item { margin-bottom: .4rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card);
  content-visibility: auto; contain-intrinsic-size: auto 2.6rem; --tone: var(--amber); --tone-well: var(--amber-well) }
.item.error { --tone: var(--red); --tone-well: var(--red-well) }
.finding { border-left: 4px solid var(--tone) }
.item > summary { display: flex; flex-wrap: wrap; gap: .15rem .6rem; align-items: center; padding: .55rem .9rem; outline-offset: -2px }
.item > summary::before { content: ""; border: 5px solid transparent; border-right: 0; border-left: 6px solid var(--quiet) }
.item[open] > summary::before { rotate: 90deg }
.name { font-weight: 700; font-size: 14px }
.badge { padding: 0 .55rem; border-radius: 1rem; background: var(--tone-well); color: var(--tone); font-size: .8rem; font-weight: 600 }
.message { flex-basis: 100%; padding-left: 1rem; white-space: pre-wrap }
.body { padding: 0 .9rem .9rem 1.9rem }
.steps { margin: 0; padding-left: 1.6rem } .steps li { padding: .1rem .4rem; border-radius: 4px }
.steps code { white-space: pre-wrap } .steps .at { background: var(--tone-well) }
.steps .at::after { content: "← here"; margin-left: .8rem; color: var(--tone); font-size: .75rem; white-space: nowrap }
table { margin-top: .8rem; border-collapse: collapse } th { text-align: left; font-weight: 400 }
thead th { color: var(--quiet); font-size: .8rem; font-weight: 700 }
.values { width: 100%; table-layout: fixed } .values :is(td, th) { padding: .35rem .6rem; border-bottom: 1px solid var(--line); vertical-align: top }
.values td { white-space: pre-wrap } .values th span { color: var(--quiet); font-size: .875rem }
mark { border-radius: 3px; background: var(--red-well); color: var(--red) } .left mark { background: var(--green-well); color: var(--green) }
.reproduction { margin-top: 1rem } .reproduction > summary { font-weight: 600 } .file { margin-top: .5rem }
.copy { margin-left: .8rem; border: 1px solid var(--line); border-radius: 4px; background: var(--well); color: inherit; font-size: .75rem; cursor: pointer }
.share { display: flex; gap: .6rem; align-items: center; margin-left: auto; color: var(--quiet); font-size: .8rem }
.bar { width: 6rem; height: .5rem; overflow: hidden; border-radius: 1rem; background: var(--line) }
.bar span { display: block; height: 100%; background: var(--green) }
.map { border-collapse: separate; border-spacing: 2px } .map tbody th { padding-right: 1.5rem }
.map :is(td, thead th + th) { width: 5rem; border-radius: 3px; font-size: .8rem; text-align: center; white-space: nowrap }
.yes { background: var(--green-well); color: var(--green) } .no { background: var(--amber-well); color: var(--amber); font-weight: 600 }
`;
