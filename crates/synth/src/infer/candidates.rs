//! The expressions and atoms that inference chooses from, simplest first. Many are ill typed for a
//! given rule; the parser weeds those out.

use itertools::{Itertools, iproduct};
use pebble_rules::rule::Rule;

fn filled<'a>(templates: &'a [&str], a: &'a str, b: &'a str) -> impl Iterator<Item = String> {
    templates.iter().map(move |template| template.replace("$a", a).replace("$b", b))
}

fn ordered_pairs(names: &[String]) -> impl Iterator<Item = (&String, &String)> {
    iproduct!(names, names).filter(|(a, b)| a != b)
}

/// Expressions over `constants` and `widths`. Each is one operand: it has no space, or parentheses around it.
pub fn constant_expressions(constants: &[String], widths: &[String]) -> Vec<String> {
    const OF_WIDTH: &[&str] = &["$a-1", "$a", "lowmask($a)", "~lowmask($a)"];
    const UNARY: &[&str] = &[
        "-$a",
        "~$a",
        "$a+1",
        "$a-1",
        "log2($a)",
        "1<<$a",
        "lowmask($a)",
        "-1<<$a",
        "-1>>$a",
        "N-$a",
        "N-1-$a",
        "cttz($a)",
        "ctpop($a)",
        "$a*2",
        "$a>>1",
    ];
    const COMMUTING: &[&str] =
        &["$a+$b", "$a&$b", "$a|$b", "$a^$b", "$a*$b", "umin($a,$b)", "umax($a,$b)"];
    const BINARY: &[&str] = &[
        "$a-$b",
        "$a<<$b",
        "$a>>$b",
        "ashr($a,$b)",
        "$a&~$b",
        "udiv($a,$b)",
        "$a-$b-1",
        "$a-$b+1",
        "$a+log2($b)",
        "$a-log2($b)",
    ];
    let mut expressions = constants.to_vec();
    expressions.extend(["0", "1", "-1", "SMIN", "SMAX"].map(str::to_owned));
    expressions.extend(widths.iter().flat_map(|width| filled(OF_WIDTH, width, "")));
    expressions.extend(constants.iter().flat_map(|constant| filled(UNARY, constant, "")));
    expressions
        .extend(constants.iter().tuple_combinations().flat_map(|(a, b)| filled(COMMUTING, a, b)));
    expressions.extend(ordered_pairs(constants).flat_map(|(a, b)| filled(BINARY, a, b)));
    if widths.len() > 1 {
        expressions.extend(
            iproduct!(expressions.clone(), ["zext", "trunc", "sext"])
                .filter(|(inner, _)| inner.contains('C'))
                .map(|(inner, cast)| format!("{cast}({inner})")),
        );
    }
    expressions
}

/// What a flag may need besides the pattern's flags, to be appended: that arithmetic on the constants
/// does not wrap. The first is nothing.
pub fn edge_cases(rule: &Rule) -> Vec<String> {
    const OF_CONSTANT: &[&str] = &[" & !smin($a)", " & $a != N-1"];
    const OF_TWO: &[&str] = &[
        " & !sovf($a,$b)",
        " & !uovf($a,$b)",
        " & !ssub.overflow($a,$b)",
        " & !smul.overflow($a,$b)",
        " & !umul.overflow($a,$b)",
    ];
    let constants = rule.constants().map(|id| rule.text_of(id).to_owned()).collect_vec();
    let of_one = constants.iter().flat_map(|constant| filled(OF_CONSTANT, constant, ""));
    let of_two = ordered_pairs(&constants).flat_map(|(a, b)| filled(OF_TWO, a, b));
    [String::new()].into_iter().chain(of_one).chain(of_two).collect()
}

/// Atoms, each with whether it asks an analysis.
pub fn atoms(rule: &Rule) -> Vec<(String, bool)> {
    const OF_CONSTANT: &[&str] = &[
        "pow2($a)",
        "$a < N",
        "nonzero($a)",
        "nonneg($a)",
        "negative($a)",
        "!smin($a)",
        "ismask($a)",
        "ismask(~$a)",
        "$a != -1",
        "$a != 1",
        "!smax($a)",
        "($a & 1) == 1",
        "($a & 1) == 0",
        "$a < N-1",
        "pow2(-$a)",
        "nonan($a)",
        "noinf($a)",
        "normal($a)",
        "ogt($a,0.0)",
        "olt($a,0.0)",
    ];
    const OF_TWO: &[&str] = &[
        "$a != $b",
        "$a < $b",
        "$a <= $b",
        "slt($a,$b)",
        "sle($a,$b)",
        "nocommon($a,$b)",
        "ones($a,$b)",
        "($a | $b) == -1",
        "!sovf($a,$b)",
        "!uovf($a,$b)",
        "!ssub.overflow($a,$b)",
        "$a+$b < N",
        "urem($a,$b) == 0",
        "!umul.overflow($a,$b)",
        "!smul.overflow($a,$b)",
        "($a << $b) >> $b == $a",
        "cttz($a) >= $b",
        "$a >> $b == 0",
        "$a << $b == 0",
        "ctlz($a) >= $b",
    ];
    const OF_EXPRESSION: &[&str] =
        &["$a == $b", "nocommon($a,$b)", "ones($a,$b)", "ones($b,$a)", "$a < $b", "$a > $b"];
    const OF_VALUE: &[&str] = &[
        "nonneg($a)",
        "nonzero($a)",
        "negative($a)",
        "pow2($a)",
        "noundef($a)",
        "signbits($a,2)",
        "nonan($a)",
        "noinf($a)",
        "nonegzero($a)",
        "signclear($a)",
        "notbelowzero($a)",
    ];
    const OF_TWO_VALUES: &[&str] = &["nocommon($a,$b)", "$a <= $b", "$a < $b"];
    let name = |id| rule.text_of(id).to_owned();
    let (constants, values) =
        (rule.constants().map(name).collect_vec(), rule.variables().map(name).collect_vec());
    let widths = rule.width_names.iter().map(|named| named.name.to_string()).collect_vec();

    let mut exact =
        constants.iter().flat_map(|constant| filled(OF_CONSTANT, constant, "")).collect_vec();
    exact.extend(widths.iter().flat_map(|width| {
        filled(&["$a > 1", "$a > 2", "$a > 3", "$a > 4", "$a >= 8", "pow2($a)"], width, "")
    }));
    exact.extend(
        ordered_pairs(&widths)
            .flat_map(|(a, b)| filled(&["$a >= 2*$b", "$a > $b", "$a >= $b", "$a > $b+1"], a, b)),
    );
    exact.extend(
        iproduct!(&constants, &widths).flat_map(|(a, b)| filled(&["$a < $b", "$a+$b <= N"], a, b)),
    );
    exact.extend(rule.optional_flags());
    exact.extend(ordered_pairs(&constants).flat_map(|(a, b)| filled(OF_TWO, a, b)));
    for constant in &constants {
        let others = constants.iter().filter(|other| *other != constant).cloned().collect_vec();
        for expression in constant_expressions(&others, &widths) {
            let operand = if expression.contains(['&', '|', '^']) {
                format!("({expression})")
            } else {
                expression
            };
            exact.extend(filled(OF_EXPRESSION, constant, &operand));
        }
    }
    let mut facts = values.iter().flat_map(|value| filled(OF_VALUE, value, "")).collect_vec();
    facts.extend(ordered_pairs(&values).flat_map(|(a, b)| filled(OF_TWO_VALUES, a, b)));
    facts.extend(iproduct!(&values, &constants).flat_map(|(a, b)| {
        filled(&["zeros($a,$b)", "zeros($a,~$b)", "zeros($a,$b-1)", "$a < $b"], a, b)
    }));
    exact
        .into_iter()
        .unique()
        .map(|atom| (atom, false))
        .chain(facts.into_iter().map(|atom| (atom, true)))
        .collect()
}
