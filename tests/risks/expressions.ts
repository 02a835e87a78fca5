// Random expressions that use each operator and each pure function of Terraform.

/** By kind, forms in which a capital stands for an expression of that kind, and A for one of any of the first five. */
const FORMS = {
  // Strings
  S: `upper(S);lower(S);title(S);chomp(S);trimspace(S);trim(S,S);trimprefix(S,S);trimsuffix(S,S);replace(S,S,S);substr(S,N,N);
    join(S,L);strrev(S);indent(N,S);format("%s-%d",S,N);format("%v|%q",A,S);format(V,N);format(V,A);format("%[2]s%[1]v%%",A,S);
    basename(S);dirname(S);pathexpand(S);base64encode(S);base64decode(base64encode(S));base64decode(S);urlencode(S);tostring(A);
    textencodebase64(S,"UTF-16LE");textdecodebase64(textencodebase64(S,"UTF-16LE"),"UTF-16LE");jsonencode(A);yamlencode(A);
    md5(S);sha1(S);sha256(S);sha512(S);base64sha256(S);base64sha512(S);uuidv5("url",S);nonsensitive(sensitive(strrev(S)));
    coalesce(S,S);element(L,N);lookup(M,S,A);lookup(M,S);L[N];M[S];M.a;one(L);"x\${A}\${S}";"\${A}";(B?S:A);try(A,S);
    regex("[a-z]+",S);replace(S,"/([a-z])(.)/","$2$1");"%{if B}\${S}%{else} %{endif}";"%{for x in L~} \${x} %{endfor}";
    cidrhost(C,N);cidrnetmask(C);C;formatdate(D,T);T;
    file(F);filebase64(F);filemd5(F);filesha1(F);filesha256(F);filesha512(F);filebase64sha256(F);filebase64sha512(F);
    templatefile("data/greet.tftpl",{a=A,all=L});templatefile(F,M);templatestring(local.greeting,{a=A})`,
  // Numbers
  N: `length(S);length(L);length(M);(N+N);(N-N);(N*N);(N/N);(N%N);(-N);abs(N);min(N,N);max(L...);floor(N);ceil(N);sum(L);
    tonumber(A);index(L,A);(B?N:N);signum(N);pow(N,N);log(N,N);parseint(S,N);parseint(S,16);timecmp(T,T)`,
  // Bools
  B: `(A==A);(S!=S);(N<N);(N<=N);(N>N);(N>=N);(B&&B);(B||B);(!B);contains(L,A);startswith(S,S);endswith(S,S);strcontains(S,S);
    can(A);tobool(A);alltrue(L);anytrue(L);fileexists(F)`,
  // Lists, sets and tuples
  L: `[A,A];[S,S,S];[N,N];split(S,S);concat(L,L);distinct(L);compact(L);flatten([L,A]);reverse(L);sort(L);slice(L,N,N);keys(M);
    values(M);range(N,N);range(N,N,N);toset(L);tolist(L);coalescelist(L,L);regexall("[ab]",S);regex("(a)|(b)",S);
    [for x in L:x if B];[for k,v in M:[k,v]];[for k,v in L:k];[M,M][*].a;A[*];(B?L:L);chunklist(L,N);formatlist("%s=%v",L,A);
    setunion(L,L);setintersection(L,L);setsubtract(L,L);setproduct(L,L);matchkeys(L,L,L);cidrsubnets(C,N,N);
    fileset("data",G);csvdecode(file("data/rows.csv"));csvdecode(S);yamldecode(yamlencode(L))`,
  // Maps and objects
  M: `{a=A,b=A};{(S)=A};merge(M,M);zipmap(L,L);tomap(M);{for x in L:x=>N};{for k,x in L:x=>k...};jsondecode(jsonencode(M));
    (B?M:M);transpose({a=L,b=L});yamldecode(yamlencode(M));yamldecode(Y);yamldecode("a: \${S}");regex("(?P<a>[a-z])",S)`,
  // Networks, and timestamps
  C: "cidrsubnet(C,N,N)",
  T: 'timeadd(T,"1h30m");timeadd(T,"-36.5h");timeadd(T,S)',
};

const quoted = (...texts: string[]) => texts.map((text) => JSON.stringify(text));

const LEAVES = {
  S: [
    ...quoted("", "a", "b", "a,b", " Ab c\n", "1", "01", "true", "é", "a/b/", "<&>", "ǆ👩‍👧", "-ff", "YQ=="),
    '"e\\u0301ß"',
  ],
  N: ["0", "1", "2", "3", "(-1)", "1.5", "0.1", "10", "1e3"],
  B: ["true", "false"],
  L: ["[]", '["a"]', '["b","a","b"]', "[3,1,2]", '["a",1]', "[true,false]", '["",null]'],
  M: ["{}", '{a="x"}', "{b=2,a=1}", "{a=null}"],
  C: quoted("10.0.0.0/8", "192.168.1.77/24", "10.1.2.3/32", "fd00:1::/48", "10.0.0.0"),
  T: quoted("2024-02-29T23:59:59Z", "1999-12-31T00:05:09-08:00", "2030-01-01T12:00:00.5+05:30", "2024-02-30"),
  // Layouts of a date, verbs of format, paths, globs and YAML
  D: quoted(
    "YYYY-MM-DD hh:mm:ss ZZZZZ",
    "EEE, D MMM YY H:m AA ZZZ",
    "EEEE MMMM 'o''clock' aa Z",
    "YYY",
    "'a",
  ),
  V: quoted("%05d", "%.2f", "%e", "%g", "%-4v|", "%#v", "%x", "%+d", "%b", "%5.1s", "%t", "%8.3G", "%"),
  F: quoted("data/a.txt", "./data/../data/a.txt", "data/deep/b.txt", "data/greet.tftpl", "data/none"),
  G: quoted("*", "**", "*.txt", "**/*.txt", "deep/*", "{a,rows}.*", "[a-g]*", "?.txt", "none"),
  Y: quoted(
    "a: [1, 0x1F, 1.50, yes, ~, '2', 010, 1e3, 1_000]",
    "base: &b {x: 1}\nmore:\n  <<: *b\n  y: off",
    "a: |\n  one\n  two\nb: >-\n  three\n  four\n",
    "---\n# note\n1: 2001-12-14\ntrue: null",
    "a: 1\n---\nb: 2",
    "a: [",
  ),
};

const ANY = ["S", "N", "B", "L", "M"];

/** What the expressions read. */
export const FILES = {
  "data/a.txt": "é\r\n",
  "data/deep/b.txt": "",
  "data/rows.csv": 'a,b\n1,"x,""y"""\n,\n',
  "data/greet.tftpl": "${a}%{ for x in all } ${x}%{ endfor }\n",
  "greeting.tf": 'locals {\n  greeting = "Hello, $${a}"\n}\n',
};

/** Variables that can stand in the place of a leaf: kind, name, type and value. */
export const VARIABLES = [
  ["S", "empty", "string", '""'],
  ["S", "letter", "string", '"a"'],
  ["S", "digits", "string", '"01"'],
  ["N", "one", "number", "1"],
  ["N", "fraction", "number", "1.5"],
  ["B", "yes", "bool", "true"],
  ["B", "no", "bool", "false"],
  ["L", "none", "list(string)", "[]"],
  ["L", "letters", "list(string)", '["b", "a", "b"]'],
  ["L", "numbers", "set(number)", "[2, 1]"],
  ["M", "pairs", "map(string)", '{ a = "x" }'],
];

export interface Choices {
  pick: (bound: number) => number;
  usesVariables: boolean;
}

export function generate(choices: Choices, wanted: string, depth: number): string {
  const { pick, usesVariables } = choices;
  const one = (all: string[]) => all[pick(all.length)];
  // Now and then of the wrong kind, which Terraform converts or refuses.
  const kind = wanted === "A" || pick(12) === 0 ? one(ANY) : wanted;
  if (depth > 0 && kind in FORMS && pick(5) > 0) {
    const form = one(FORMS[kind].split(/;\s*/));
    return `(${form.replace(/\b[SNBLMACTDVFGY]\b/g, (inner) => generate(choices, inner, depth - 1))})`;
  }
  const variables = VARIABLES.filter(([of]) => of === kind).map(([, name]) => `var.${name}`);
  if (usesVariables && variables.length > 0 && pick(3) === 0) return `(${one(variables)})`;
  return pick(40) === 0 ? "(null)" : `(${one(LEAVES[kind])})`;
}
