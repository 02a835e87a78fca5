//! Every function of Terraform 1.11, but for `try`, `can`, `templatefile` and `templatestring`.

use super::Kind::{
    self, Any, Bool, Bools, List, Map, Number, Numbers, OrNull, Set, Text, TextSet, Texts, TextsByKey,
};
use super::{
    Call, Function, collections, dates, encodings, files, format, hashes, networks, numbers, patterns, sets,
    strings, yaml,
};
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Cause, Id, Type, Value};

const NULLABLE: Kind = OrNull(&Any);

const fn row(
    name: &'static str,
    parameters: &'static [Kind],
    returns: Kind,
    body: fn(&Call) -> Computed,
) -> Function {
    Function { name, parameters, rest: None, returns, may_fail: false, is_shallow: false, body }
}

impl Function {
    const fn rest(self, kind: Kind) -> Self {
        Self { rest: Some(kind), ..self }
    }

    const fn may_fail(self) -> Self {
        Self { may_fail: true, ..self }
    }

    const fn shallow(self) -> Self {
        Self { is_shallow: true, ..self }
    }
}

/// Sorted by name.
pub(super) static FUNCTIONS: &[Function] = &[
    row("abs", &[Number], Number, numbers::abs),
    row("abspath", &[Text], Text, files::abspath),
    row("alltrue", &[Bools], Bool, collections::alltrue),
    row("anytrue", &[Bools], Bool, collections::anytrue),
    row("base64decode", &[Text], Text, encodings::base64decode).may_fail(),
    row("base64encode", &[Text], Text, |call| hashes::of_text(call, hashes::base64)),
    // No other compressor gives the bytes of Go's.
    row("base64gzip", &[Text], Text, not_computed),
    row("base64sha256", &[Text], Text, |call| hashes::of_text(call, hashes::base64_sha256)),
    row("base64sha512", &[Text], Text, |call| hashes::of_text(call, hashes::base64_sha512)),
    row("basename", &[Text], Text, files::basename),
    row("bcrypt", &[Text], Text, |call| impure(call, Cause::Random)).rest(Number),
    row("ceil", &[Number], Number, numbers::ceil),
    row("chomp", &[Text], Text, strings::chomp),
    row("chunklist", &[List, Number], List, collections::chunklist),
    row("cidrhost", &[Text, Number], Text, networks::cidrhost).may_fail(),
    row("cidrnetmask", &[Text], Text, networks::cidrnetmask).may_fail(),
    row("cidrsubnet", &[Text, Number, Number], Text, networks::cidrsubnet).may_fail(),
    row("cidrsubnets", &[Text], Texts, networks::cidrsubnets).rest(Number).may_fail(),
    row("coalesce", &[NULLABLE], Any, collections::coalesce).rest(NULLABLE),
    row("coalescelist", &[NULLABLE], Any, collections::coalescelist).rest(NULLABLE).shallow(),
    row("compact", &[Texts], Texts, collections::compact),
    row("concat", &[Any], Any, collections::concat).rest(Any).shallow(),
    row("contains", &[Any, Any], Bool, collections::contains),
    row("csvdecode", &[Text], List, encodings::csvdecode).may_fail(),
    row("dirname", &[Text], Text, files::dirname),
    row("distinct", &[List], List, sets::distinct),
    row("element", &[Any, Number], Any, collections::element).shallow(),
    row("endswith", &[Text, Text], Bool, strings::endswith),
    row("ephemeralasnull", &[NULLABLE], Any, not_computed),
    row("file", &[Text], Text, files::file).may_fail(),
    row("filebase64", &[Text], Text, |call| files::encoded(call, hashes::base64)).may_fail(),
    row("filebase64sha256", &[Text], Text, |call| files::encoded(call, hashes::base64_sha256)).may_fail(),
    row("filebase64sha512", &[Text], Text, |call| files::encoded(call, hashes::base64_sha512)).may_fail(),
    row("fileexists", &[Text], Bool, files::fileexists),
    row("filemd5", &[Text], Text, |call| files::encoded(call, hashes::md5)).may_fail(),
    row("fileset", &[Text, Text], TextSet, files::fileset),
    row("filesha1", &[Text], Text, |call| files::encoded(call, hashes::sha1)).may_fail(),
    row("filesha256", &[Text], Text, |call| files::encoded(call, hashes::sha256)).may_fail(),
    row("filesha512", &[Text], Text, |call| files::encoded(call, hashes::sha512)).may_fail(),
    row("flatten", &[Any], Any, collections::flatten).shallow(),
    row("floor", &[Number], Number, numbers::floor),
    row("format", &[Text], Text, format::format).rest(NULLABLE),
    row("formatdate", &[Text, Text], Text, dates::formatdate),
    row("formatlist", &[Text], Texts, format::formatlist).rest(NULLABLE),
    row("indent", &[Number, Text], Text, strings::indent),
    row("index", &[Any, Any], Number, collections::index).may_fail(),
    // Values do not carry the mark.
    row("issensitive", &[NULLABLE], Bool, not_computed),
    row("join", &[Text, Texts], Text, strings::join).rest(Texts),
    row("jsondecode", &[Text], Any, encodings::jsondecode).may_fail(),
    row("jsonencode", &[NULLABLE], Text, encodings::jsonencode),
    row("keys", &[Any], Any, collections::keys).shallow(),
    row("length", &[Any], Number, collections::length).shallow(),
    row("log", &[Number, Number], Number, numbers::log),
    row("lookup", &[Any, Text, NULLABLE], Any, collections::lookup).shallow(),
    row("lower", &[Text], Text, strings::lower),
    row("matchkeys", &[List, List, List], List, sets::matchkeys),
    row("max", &[Number], Number, numbers::max).rest(Number),
    row("md5", &[Text], Text, |call| hashes::of_text(call, hashes::md5)),
    row("merge", &[], Any, collections::merge).rest(NULLABLE).shallow(),
    row("min", &[Number], Number, numbers::min).rest(Number),
    row("nonsensitive", &[NULLABLE], Any, unchanged).shallow(),
    row("one", &[Any], Any, collections::one).shallow(),
    row("parseint", &[Any, Number], Number, numbers::parseint).may_fail(),
    row("pathexpand", &[Text], Text, files::pathexpand),
    row("plantimestamp", &[], Text, |call| impure(call, Cause::Clock)),
    row("pow", &[Number, Number], Number, numbers::pow),
    row("range", &[Number], Numbers, numbers::range).rest(Number),
    row("regex", &[Text, Text], Any, patterns::first_match).may_fail(),
    row("regexall", &[Text, Text], List, patterns::all_matches),
    row("replace", &[Text, Text, Text], Text, patterns::replace),
    row("reverse", &[Any], Any, collections::reverse).shallow(),
    // Its key is a secret, which is never known.
    row("rsadecrypt", &[Text, Text], Text, not_computed),
    row("sensitive", &[NULLABLE], Any, unchanged).shallow(),
    row("setintersection", &[Set], Set, sets::setintersection).rest(Set),
    row("setproduct", &[Any, Any], Any, sets::setproduct).rest(Any),
    row("setsubtract", &[Set, Set], Set, sets::setsubtract),
    row("setunion", &[Set], Set, sets::setunion).rest(Set),
    row("sha1", &[Text], Text, |call| hashes::of_text(call, hashes::sha1)),
    row("sha256", &[Text], Text, |call| hashes::of_text(call, hashes::sha256)),
    row("sha512", &[Text], Text, |call| hashes::of_text(call, hashes::sha512)),
    row("signum", &[Number], Number, numbers::signum),
    row("slice", &[Any, Number, Number], Any, collections::slice).may_fail().shallow(),
    row("sort", &[Texts], Texts, strings::sort),
    row("split", &[Text, Text], Texts, strings::split),
    row("startswith", &[Text, Text], Bool, strings::startswith),
    row("strcontains", &[Text, Text], Bool, strings::strcontains),
    row("strrev", &[Text], Text, strings::strrev),
    row("substr", &[Text, Number, Number], Text, strings::substr),
    row("sum", &[Any], Number, numbers::sum),
    row("textdecodebase64", &[Text, Text], Text, encodings::textdecodebase64).may_fail(),
    row("textencodebase64", &[Text, Text], Text, encodings::textencodebase64),
    row("timeadd", &[Text, Text], Text, dates::timeadd),
    row("timecmp", &[Text, Text], Number, dates::timecmp),
    row("timestamp", &[], Text, |call| impure(call, Cause::Clock)),
    row("title", &[Text], Text, strings::title),
    row("tobool", &[OrNull(&Bool)], Bool, unchanged).shallow(),
    row("tolist", &[OrNull(&List)], List, unchanged).shallow(),
    row("tomap", &[OrNull(&Map)], Map, unchanged).shallow(),
    row("tonumber", &[OrNull(&Number)], Number, unchanged).shallow(),
    row("toset", &[OrNull(&Set)], Set, unchanged).shallow(),
    row("tostring", &[OrNull(&Text)], Text, unchanged).shallow(),
    row("transpose", &[TextsByKey], TextsByKey, sets::transpose),
    row("trim", &[Text, Text], Text, strings::trim),
    row("trimprefix", &[Text, Text], Text, strings::trimprefix),
    row("trimspace", &[Text], Text, strings::trimspace),
    row("trimsuffix", &[Text, Text], Text, strings::trimsuffix),
    row("upper", &[Text], Text, strings::upper),
    row("urlencode", &[Text], Text, encodings::urlencode),
    row("uuid", &[], Text, |call| impure(call, Cause::Random)),
    row("uuidv5", &[Text, Text], Text, hashes::uuidv5),
    row("values", &[Any], Any, collections::values).shallow(),
    row("yamldecode", &[Text], Any, yaml::yamldecode).may_fail(),
    row("yamlencode", &[NULLABLE], Text, yaml::yamlencode),
    row("zipmap", &[Texts, Any], Any, collections::zipmap),
];

pub(in crate::hcl::eval) fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.binary_search_by_key(&name, |function| function.name).ok().map(|at| &FUNCTIONS[at])
}

/// The conversion of the argument is all that there is to do.
fn unchanged(call: &Call) -> Computed {
    Ok(call.arguments[0].clone())
}

/// The result is unknown, and equal for equal arguments.
fn not_computed(_: &Call) -> Computed {
    Err(Stop::Unknown)
}

fn impure(call: &Call, cause: Cause) -> Computed {
    Ok(Value::identified(Type::String, cause, Id::of((call.name, call.arguments, call.scope.moment()))))
}

#[test]
fn the_table_is_sorted() {
    assert!(FUNCTIONS.is_sorted_by(|a, b| a.name < b.name));
}
