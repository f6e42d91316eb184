//! Messages for the slips of someone who is used to LLVM's IR, InstCombine or Alive.

use pebble_ir::{Flag, Flags, Op};

use crate::builtin;

/// How alike two names have to be, from 0 to 1, for one to be a slip for the other.
const LIKENESS: f64 = 0.6;

/// Names from elsewhere, in lower case and without `_`, and what a rule says instead.
const FOREIGN: [(&str, &str); 23] = [
    ("not", "(xor x -1)"),
    ("neg", "(sub 0 x)"),
    ("ispowerof2", "pow2"),
    ("isknowntobeapoweroftwo", "pow2"),
    ("hasoneuse", "oneuse"),
    ("isknownnonnegative", "nonneg"),
    ("isknownnonzero", "nonzero"),
    ("isnegative", "negative"),
    ("issignbit", "smin"),
    ("havenocommonbitsset", "nocommon"),
    ("maskedvalueiszero", "zeros"),
    ("computenumsignbits", "signbits"),
    ("countleadingzeros", "ctlz"),
    ("counttrailingzeros", "cttz"),
    ("popcount", "ctpop"),
    ("intmin", "SMIN"),
    ("intmax", "SMAX"),
    ("uintmax", "-1"),
    ("isknownnevernan", "nonan"),
    ("nnan", "nonan"),
    ("isknownneverinfinity", "noinf"),
    ("cannotbenegativezero", "nonegzero"),
    ("cannotbeorderedlessthanzero", "notbelowzero"),
];

pub fn joined(message: String, hint: Option<impl AsRef<str>>) -> String {
    hint.map_or(message.clone(), |hint| format!("{message}: {}", hint.as_ref()))
}

fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let rated = known.map(|known| (strsim::normalized_damerau_levenshtein(name, known), known));
    let alike = rated.filter(|(likeness, _)| *likeness >= LIKENESS);
    Some(alike.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

fn instead<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let plain = name.trim_start_matches("llvm.").replace('_', "").to_lowercase();
    let foreign = FOREIGN.iter().find(|(foreign, _)| *foreign == plain).map(|(_, own)| *own);
    let meant = foreign.or_else(|| nearest(&plain, known)).filter(|meant| *meant != name)?;
    Some(format!("did you mean `{meant}`?"))
}

fn operations() -> impl Iterator<Item = &'static str> {
    Op::ALL.iter().map(|op| op.name())
}

pub fn unknown_opcode(name: &str) -> String {
    let hint = instead(name, operations().chain(["icmp", "fcmp"]));
    joined(format!("unknown opcode `{name}`"), hint)
}

pub fn unknown_function(name: &str, arguments: usize) -> String {
    let known = builtin::names().chain(operations()).chain(["width", "digits", "defined", "const"]);
    joined(
        format!("no constant function `{name}` takes {arguments} argument(s)"),
        instead(name, known),
    )
}

pub fn unknown_name(name: &str) -> String {
    let general =
        "values are in lower case, constants start with `C`, and a width is declared as in `x:W`";
    joined(
        format!("unknown name `{name}`"),
        instead(name, std::iter::empty()).or(Some(general.to_owned())),
    )
}

/// `operands` has the name of each one that is just a name.
pub fn wrong_operand_count(
    opcode: &str,
    op: Op,
    arity: usize,
    operands: &[Option<&str>],
) -> String {
    let is_type =
        |name: &str| name.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    let about = |name: &str| match nearest(name, Flags::all().iter().map(Flag::name)) {
        _ if name == "fast" => {
            Some("write the flags that the rule needs, such as `nnan nsz`".to_owned())
        }
        _ if name == "f" => Some("a number has no suffix".to_owned()),
        _ if is_type(name) => {
            Some(format!("leave out the type, or write a width as in `x:{}`", &name[1..]))
        }
        Some(flag) if flag == name => {
            Some(format!("the flag `{flag}` belongs right after the opcode"))
        }
        Some(flag) => Some(format!("did you mean the flag `{flag}`?")),
        None => None,
    };
    let argument = op
        .flags()
        .iter()
        .find(|_| op.is_call() && op.is_on_integers())
        .map(|flag| format!("its `i1` argument is the flag `{flag}`"));
    let hint = operands.iter().flatten().find_map(|name| about(name)).or(argument);
    joined(
        format!("`{opcode}` takes {arity} operand(s), not {}", operands.len()),
        hint.filter(|_| operands.len() > arity),
    )
}

pub fn stray_character(text: &str) -> String {
    let hint = match text {
        "%" => Some("a rule reads `name : (add x 0) => x`, and a remainder is `urem(C1,C2)`"),
        "/" => Some("a quotient is `udiv(C1,C2)`, `sdiv(C1,C2)` or `fdiv(C1,C2)`"),
        "." => Some("a floating-point number has digits on both sides of its point, as in `0.5`"),
        _ => None,
    };
    joined(format!("unexpected character `{}`", text.escape_debug()), hint)
}

/// For a token that the parser did not expect.
pub fn misplaced(text: &str) -> Option<&'static str> {
    Some(match text {
        "," => "an instruction has only spaces between its operands",
        "=" => "equality is `==`",
        "and" | "or" => "conditions are joined by `&` and `|`",
        "u" | "s" => "`<` is unsigned, and a signed comparison is written `slt(C1,C2)`",
        "-" => "a rule's arrow is `=>`",
        _ => return None,
    })
}
