//! The parameters of a pass in a pipeline: `pebble-peephole-dsl<rules=my.rules;stats>`.

use crate::passes::{HANDWRITTEN, TABLE_DRIVEN};

#[derive(Default)]
pub struct Parameters {
    pub stats: bool,
    /// Files and built-in tables, in priority order.
    pub rules: Vec<String>,
}

/// The pass that `element` of a pipeline names, if it is one of ours, and its parameters.
pub fn parse(element: &str) -> Option<(&'static str, Result<Parameters, String>)> {
    let (name, list) = match element.split_once('<') {
        Some((name, rest)) => (name, rest.strip_suffix('>')?),
        None => (element, ""),
    };
    let pass = [HANDWRITTEN, TABLE_DRIVEN].into_iter().find(|pass| *pass == name)?;
    Some((pass, parse_list(pass, list)))
}

fn parse_list(pass: &str, list: &str) -> Result<Parameters, String> {
    let mut parameters = Parameters::default();
    for parameter in list.split(';').filter(|parameter| !parameter.is_empty()) {
        match parameter.strip_prefix("rules=") {
            Some(table) if pass == TABLE_DRIVEN => parameters.rules.push(table.to_owned()),
            _ if parameter == "stats" => parameters.stats = true,
            _ => {
                let known =
                    if pass == TABLE_DRIVEN { "stats, rules=FILE, rules=TABLE" } else { "stats" };
                return Err(format!(
                    "{pass}: unknown parameter '{parameter}'; the known ones are: {known}"
                ));
            }
        }
    }
    Ok(parameters)
}
