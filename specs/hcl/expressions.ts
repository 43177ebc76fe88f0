// Generated expressions of the subset, as text. Most are well typed, and now and then a part has the wrong type.
import fc from "fast-check";

/** What the expressions may refer to. At plan, `input` is known and `output` is not. */
export const DECLARATIONS = `
variable "text" { default = "from a default" }
variable "port" {
  type    = number
  default = "8200"
}
variable "given" {}
variable "given_number" { type = number }
variable "given_list" { type = list(string) }
variable "none" {
  type    = list(string)
  default = []
}
variable "rules" {
  type    = map(object({ port = number, note = optional(string, "-"), tags = optional(set(string)) }))
  default = { web = { port = "80" }, db = { port = 5432, note = 1, tags = ["b", "a"] } }
}
locals {
  names = ["x", "{{unique}}-y", "z"]
  mixed = { text = terraform_data.one.input.text, set = toset([var.given, "a"]), later = terraform_data.one.output.text }
}
resource "terraform_data" "one" {
  input = {
    text = "Some text", number = 3, flag = true, nothing = tostring(null)
    list = tolist(["b", "a", "b"]), set = toset(["q", "p"]), map = tomap({ a = "1", b = "2" })
  }
}
resource "terraform_data" "counted" {
  count = 2
  input = "item \${count.index}"
}
resource "terraform_data" "keyed" {
  for_each = { a = "first", b = "second" }
  input    = "\${each.key}: \${each.value}"
}
`;

export const VARIABLES = { given: "Given", given_number: "12.5", given_list: '["l", "m"]' };

const words = (text) => text.trim().split(/\s+/);
const pick = (...choices) => fc.constantFrom(...choices);
/** A template tag: each interpolated arbitrary is drawn. */
const text = (literals, ...parts) => fc.tuple(...parts).map((drawn) => String.raw({ raw: literals }, ...drawn));
const several = (element, separator = ", ", minLength = 0) =>
  fc.array(element, { minLength, maxLength: 3 }).map((all) => all.join(separator));
const both = (name) => [`terraform_data.one.input.${name}`, `terraform_data.one.output.${name}`];

const PLAIN = [
  ...words("a b Ab , / - . 1 0 true é e\u0301 ß İ 😀 👩‍👩‍👧 ﬁ < & # // $${ %%{ $$${ $. %. {{unique}}"),
  " ",
  "  ",
];
const QUOTED = pick(...PLAIN, ...words(String.raw`\n \r\n \t \" \\ \u00e9 \U0001F600 \u2028 \u0001`));
const quoted = text`"${several(QUOTED, "")}"`;
const key = pick("a", "b", "c", '"a b"', '"$ref"', '"$hcl"', "constructor", '"{{unique}}"', "1", "null", "(var.given)");
const small = pick(...words("0 0 1 1 2 3 5 -1 -2"));
const tilde = pick("", "", "~");
const FORMATS = words("%s %v %q %d %5s| %-5s| %05d %+d %x %.2f %8.3f %f %t %.1s %[1]v%[1]v 100%%%v %z");

const LEAVES = {
  string: fc.oneof(
    quoted,
    quoted,
    pick(
      ...both("text"),
      ...words(`var.text var.given local.names[1] local.mixed.text local.mixed.later var.rules.db.note path.module
        terraform_data.counted[1].input terraform_data.counted.0.output terraform_data.keyed["a"].input "12" "true"`),
    ),
  ),
  number: fc.oneof(
    small,
    pick(...words("7 10 255 0.1 0.2 2.5 1e3 1.5e-7 1234567 9007199254740993 1e30 var.port var.given_number")),
    pick(...both("number")),
  ),
  bool: pick("true", "false", "true", "false", ...both("flag")),
  list: pick(...both("list"), ...words("[] local.names var.none var.given_list terraform_data.counted[*].output")),
  set: pick(...both("set"), "local.mixed.set", "var.rules.db.tags", "toset([])"),
  map: pick(...both("map"), "{}", "{ for k, v in terraform_data.keyed : k => v.input }"),
  any: pick("null", "var.rules", "local.mixed", "terraform_data.one.input.nothing", "var.rules.web.tags"),
};

/** The expressions of each type that are made of those in `parts`. */
function compose(parts) {
  const any = fc.oneof(...Object.values(parts));
  const { string, number, bool, list, set, map } = Object.fromEntries(
    Object.entries(parts).map(([type, right]) => [type, fc.oneof({ weight: 24, arbitrary: right }, any)]),
  );
  const primitive = fc.oneof(string, string, number, bool);
  const sequence = fc.oneof(list, list, set);
  const collection = fc.oneof(list, set, map);
  const piece = (plain) =>
    fc.oneof(
      plain,
      plain,
      text`\${${tilde} ${primitive} ${tilde}}`,
      text`%{${tilde} if ${bool} ${tilde}}${plain}%{ else ${tilde}}${plain}%{${tilde} endif }`,
      text`%{ for k, v in ${collection} ${tilde}}${plain}\${k}=\${v}${plain}%{${tilde} endfor ${tilde}}`,
    );
  const line = text`${pick("", " ", "  ", "    ", "\t")}${several(piece(pick(...PLAIN, "\\n", '"', "\n  ")), "")}\n`;
  const filter = fc.oneof(pick("", ' if v != "a"'), text` if ${bool}`);
  const shared = (own) => [text`${bool} ? ${own} : ${own}`, text`(${own})`, text`try(${own}, ${own})`];
  const forms = {
    string: [
      text`"${several(piece(QUOTED), "")}"`,
      text`(${pick("<<", "<<-")}EOT\n${several(line, "")}  EOT\n)`,
      text`${pick(...words("upper lower trimspace chomp basename base64encode md5 sha1 sha256"))}(${string})`,
      text`${pick("trim", "trimprefix", "trimsuffix", "coalesce")}(${string}, ${string})`,
      text`base64decode(${fc.oneof(text`base64encode(${string})`, string)})`,
      text`replace(${string}, ${pick('"a"', '""', '"/"', '"t"', '" "')}, ${string})`,
      text`substr(${string}, ${small}, ${small})`,
      text`format("${pick(...FORMATS)}", ${fc.oneof(primitive, number, any)})`,
      text`format("%s-%s", ${list}...)`,
      text`join(${string}, ${sequence})`,
      text`jsonencode(${any})`,
      text`tostring(${primitive})`,
      text`element(${list}, ${small})`,
      text`(${list})[${fc.oneof(small, number)}]`,
      text`(${map})${pick(".a", '["b"]', "[1]")}`,
      text`lookup(${map}, ${pick('"a"', '"c"')}${fc.oneof(pick("", ", null"), text`, ${string}`)})`,
      text`one(${sequence})`,
      text`cidrsubnet(${pick('"10.1.2.3/16"', '"0.0.0.0/0"', '"192.0.2.0/30"', '"a"')}, ${pick(0, 2, 8)}, ${pick(0, 3, 200)})`,
    ],
    number: [
      text`${number} ${pick("+", "-", "*")} ${number}`,
      text`${number} ${pick("/", "%")} ${pick("2", "3", "-7", "0.5")}`,
      text`-${number}`,
      text`length(${fc.oneof(collection, string)})`,
      text`${pick("min", "max")}(${several(number, ", ", 1)})`,
      text`tonumber(${fc.oneof(number, string)})`,
    ],
    bool: [
      text`${number} ${pick("<", "<=", ">", ">=", "==")} ${number}`,
      text`${any} ${pick("==", "!=")} ${any}`,
      text`${list} == ${list}`,
      text`${bool} ${pick("&&", "||")} ${bool}`,
      text`!${bool}`,
      text`contains(${sequence}, ${string})`,
      text`${pick("startswith", "endswith")}(${string}, ${string})`,
      text`can(${any})`,
      text`tobool(${fc.oneof(bool, string)})`,
    ],
    list: [
      text`[${several(string)}]`,
      text`[${several(primitive)}]`,
      text`${pick("tolist", "sort", "distinct", "compact")}(${sequence})`,
      text`${pick("keys", "values")}(${map})`,
      text`split(${string}, ${string})`,
      text`concat(${several(list, ", ", 1)})`,
      text`flatten([${several(fc.oneof(sequence, any))}])`,
      text`slice(${list}, ${pick(0, 0, 1)}, ${small})`,
      text`range(${several(small, ", ", 1)})`,
      text`[for ${pick("v", "k, v")} in ${collection} : ${fc.oneof(pick("v", "upper(v)"), string)}${filter}]`,
      text`[{ a = ${list} }, { a = ${list} }]${pick("[*].a", ".*.a", "[*].a[0]", ".*.a[0]", ".*.a.0", "[*].a[*]")}`,
      text`(${any})[*]`,
    ],
    set: [text`toset(${sequence})`],
    map: [
      text`{ ${several(text`${key} ${pick("=", ":")} ${primitive}`)} }`,
      text`{\n${several(text`${key} = ${any}\n`, "")}}`,
      text`tomap(${map})`,
      text`merge(${several(map)})`,
      text`{ for k, v in ${collection} : ${pick("k", "v", '"${k}{{unique}}"')} => ${pick("v", "k", "v...")}${filter} }`,
    ],
    any: [text`jsondecode(jsonencode(${any}))`, text`[${several(any)}]`, text`coalesce(${any}, ${any})`],
  };
  const own = { string, number, bool, list, set, map, any };
  return Object.fromEntries(
    Object.entries(forms).map(([type, made]) => [
      type,
      fc.oneof(LEAVES[type], { weight: 2, arbitrary: fc.oneof(...made, ...made, ...shared(own[type])) }),
    ]),
  );
}

/** So many different expressions, up to three levels deep. */
export function generateExpressions(seed, count) {
  const { string, list, ...others } = compose(compose(compose(LEAVES)));
  const all = fc.oneof(string, string, string, list, list, ...Object.values(others));
  return [...new Set(fc.sample(all, { seed, numRuns: count * 3, unbiased: true }))].slice(0, count);
}
