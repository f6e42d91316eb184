//! A peephole pass as a pipeline writes it: `pebble-peephole-dsl<rules=my.rules;stats>`.

use std::ffi::CStr;

use itertools::Itertools;
use pebble_llvm::pass::Identity;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

pub const HANDWRITTEN: &CStr = c"pebble-peephole";
pub const TABLE_DRIVEN: &CStr = c"pebble-peephole-dsl";

/// What a pipeline cannot hold in a parameter.
const RESERVED: [char; 4] = [',', ';', '(', ')'];
const ENCODED: &AsciiSet = &CONTROLS.add(b',').add(b';').add(b'(').add(b')').add(b'%');

pub struct Parameters {
    pub pass: &'static CStr,
    pub stats: bool,
    /// For `pebble rules explain`: how many of each rule in each function.
    pub explained_misses: Option<usize>,
    /// Files and built-in tables, in priority order.
    pub rules: Vec<String>,
}

impl Parameters {
    pub fn of(pass: &'static CStr) -> Self {
        Self { pass, stats: false, explained_misses: None, rules: Vec::new() }
    }

    /// `None` if `element` of a pipeline names another pass.
    pub fn parse(element: &str) -> Option<Result<Self, String>> {
        let (name, list) = match element.split_once('<') {
            Some((name, rest)) => (name, rest.strip_suffix('>')?),
            None => (element, ""),
        };
        let pass = [HANDWRITTEN, TABLE_DRIVEN]
            .into_iter()
            .find(|pass| pass.to_bytes() == name.as_bytes())?;
        let mut each = list.split(';').filter(|parameter| !parameter.is_empty());
        Some(each.try_fold(Self::of(pass), Self::with))
    }

    fn with(mut self, parameter: &str) -> Result<Self, String> {
        match parameter.split_once('=').filter(|_| self.pass == TABLE_DRIVEN) {
            Some(("rules", table)) => self.rules.push(table.to_owned()),
            Some(("encoded-rules", path)) => {
                self.rules.push(percent_decode_str(path).decode_utf8_lossy().into())
            }
            Some(("explain", limit)) if limit.parse::<usize>().is_ok() => {
                self.explained_misses = limit.parse().ok()
            }
            _ if parameter == "stats" => self.stats = true,
            _ => {
                let known = if self.pass == TABLE_DRIVEN {
                    "stats, rules=FILE, rules=TABLE"
                } else {
                    "stats"
                };
                let pass = self.pass.to_string_lossy();
                return Err(format!(
                    "{pass}: unknown parameter '{parameter}'; the known ones are: {known}"
                ));
            }
        }
        Ok(self)
    }

    /// Its text parses to the same parameters.
    pub fn identity(&self) -> Identity {
        let rules = self.rules.iter().map(|name| {
            match name.contains(RESERVED) || name.contains(char::is_control) {
                true => format!("encoded-rules={}", utf8_percent_encode(name, ENCODED)),
                false => format!("rules={name}"),
            }
        });
        let explain = self.explained_misses.map(|limit| format!("explain={limit}"));
        let list = rules.chain(explain).chain(self.stats.then(|| "stats".to_owned())).join(";");
        let name = self.pass.to_string_lossy();
        let text = if list.is_empty() { name.into() } else { format!("{name}<{list}>") };
        Identity { name: self.pass, text, is_required: false }
    }
}
