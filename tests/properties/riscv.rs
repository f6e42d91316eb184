//! RV64 against outsiders: the meaning of each instruction against qemu, and the decoding against LLVM's.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::sample::random_value;
use pebble_bits::{Assignment, Binary, Bits, Domain, Graph, Terms};
use pebble_riscv::isa::{Effect, Form, Instruction, ROWS, Register};
use pebble_riscv::{Image, Memory, Simulator, Stop, Words};

use crate::simplifier::random_terms;
use crate::support::{llvm, run, scaled};

const TARGET: [&str; 2] = ["-triple=riscv64", "-mattr=+m,+c,+f,+d,+zba,+zbb,+zbs"];
const RESULT_BYTES: usize = 8;

/// An instruction, and its bytes.
type Sample = (Instruction, Vec<u8>);

struct Loaded<'i> {
    image: &'i Image,
    written: HashMap<u64, u8>,
}

impl Memory for Loaded<'_> {
    fn read(&mut self, address: u64) -> Result<u8, Stop> {
        let written = self.written.get(&address).copied();
        written.or_else(|| self.image.byte(address)).ok_or(Stop::Fault(address))
    }

    fn write(&mut self, address: u64, byte: u8) -> Result<(), Stop> {
        self.read(address)?;
        self.written.insert(address, byte);
        Ok(())
    }
}

fn decoded(bytes: &[u8]) -> Option<Sample> {
    Instruction::decode(bytes, 0).map(|own| (own, bytes.to_vec()))
}

fn all_compressed() -> impl Iterator<Item = Sample> {
    (0..=u16::MAX).filter_map(|half| decoded(&half.to_le_bytes()))
}

fn of_each_row(rng: &mut Rng, count: u64) -> Vec<Sample> {
    let mut samples = Vec::new();
    for row in ROWS {
        let words = std::iter::repeat_with(|| row.bits | rng.u32(..) & !row.mask());
        samples.extend(words.filter_map(|word| decoded(&word.to_le_bytes())).take(count as usize));
    }
    samples
}

fn operand(rng: &mut Rng, register: Register) -> u64 {
    let numbers = [
        0.0,
        0.5,
        1.0,
        1.5,
        2.5,
        2147483647.5,
        2147483648.0,
        4294967295.5,
        2f64.powi(63),
        2f64.powi(64),
        1e-40,
        1e-310,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let number = numbers[rng.usize(..numbers.len())] * if rng.bool() { 1.0 } else { -1.0 };
    let boxed = |bits: u32| u64::MAX << 32 | u64::from(bits);
    match (register.is_float(), rng.u8(..8)) {
        (true, 0 | 1) => number.to_bits(),
        (true, 2 | 3) => boxed((number as f32).to_bits()),
        (true, 4) => boxed(random_value(rng, 32).low_word() as u32),
        (true, 5) => boxed((rng.f32() * 100.0).to_bits()),
        (true, 6) => (rng.f64() * 100.0).to_bits(),
        (false, ..3) => random_value(rng, 32).extend(64, rng.bool()).low_word(),
        _ => random_value(rng, 64).low_word(),
    }
}

/// Code that runs the instruction once, and leaves what came of it at `result`.
fn trial(rng: &mut Rng, (instruction, bytes): &Sample, result: &str) -> Option<String> {
    let used = instruction.sources().chain(instruction.destination()).collect_vec();
    let spare = Register::all().find(|own| !used.contains(own))?;
    let mut code = String::new();
    for own in instruction.sources() {
        let value = operand(rng, own) as i64;
        match own.is_float() {
            true => writeln!(code, "li {spare}, {value}\nfmv.d.x {own}, {spare}").unwrap(),
            false => writeln!(code, "li {own}, {value}").unwrap(),
        }
    }
    let itself = format!(".byte {}", bytes.iter().format(", "));
    let to_label = || format!("{}, 1f", instruction.to_string().rsplit_once(',').unwrap().0);
    let unless_jumped = format!("lla {spare}, {result}\nsd {spare}, 0({spare})\n1:");
    let point = |base, at: &str, offset| {
        (base != Register::ZERO).then(|| format!("lla {base}, {at} - ({offset})\n{itself}"))
    };
    code += &match instruction.effect() {
        Effect::Compute { .. } => itself.clone(),
        Effect::Load { base, offset, .. } => {
            point(base, &format!("data + {}", rng.u8(..16)), offset)?
        }
        Effect::Store { base, offset, .. } => point(base, result, offset)?,
        Effect::Jump { base, offset, .. } if instruction.row.form == Form::Indirect => {
            format!("{}\n{unless_jumped}", point(base, &format!("1f + {}", rng.u8(..2)), offset)?)
        }
        Effect::Branch { .. } | Effect::Jump { .. } => format!("{}\n{unless_jumped}", to_label()),
        Effect::Trap => return None,
    };
    if let Some(to) = instruction.destination() {
        let store = if to.is_float() { "fsd" } else { "sd" };
        write!(code, "\nlla {spare}, {result}\n{store} {to}, 0({spare})").unwrap();
    }
    Some(code)
}

#[test]
fn instructions_compute_what_qemu_does() {
    let (mut rng, folder) = (Rng::with_seed(19), tempfile::tempdir().unwrap());
    let mut samples = of_each_row(&mut rng, scaled(150));
    samples.extend(all_compressed().filter(|_| rng.u64(..10) < scaled(1)));
    let trials = samples.iter().enumerate().filter_map(|(index, own)| {
        Some((index, trial(&mut rng, own, &format!("results + {}", RESULT_BYTES * index))?))
    });
    let (trials, size) = (trials.collect_vec(), RESULT_BYTES * samples.len());
    let tried: BTreeSet<_> = trials.iter().map(|(index, _)| samples[*index].0.row.name).collect();
    assert_eq!(tried.len(), ROWS.iter().filter(|row| row.form != Form::Whole).count());
    let program = format!(
        ".globl _start\n_start:\n{}\nli a0, 1\nlla a1, results\nli a2, {size}\nli a7, 64\necall\nli a0, 0\nli a7, 93\necall\n.data\ndata: .byte {}\nresults: .zero {size}\n",
        trials.iter().map(|(_, code)| code).format("\n"),
        (0..24).map(|_| rng.u8(..)).format(", "),
    );
    let [object, linked] = ["trials.o", "trials"].map(|name| folder.path().join(name));
    run(llvm("llvm-mc").args(TARGET).args(["-filetype=obj", "-o"]).arg(&object), &program);
    run(llvm("ld.lld").arg(&object).arg("-o").arg(&linked), "");
    let expected = Command::new("qemu-riscv64")
        .arg(&linked)
        .output()
        .expect("`make test` installs qemu-user")
        .stdout;
    assert_eq!(expected.len(), size);

    let image =
        Image::read(&std::fs::read(linked).unwrap(), |name| String::from_utf8_lossy(name).into())
            .unwrap();
    let mut machine = Simulator::new(&image, image.address_of("_start").unwrap());
    let memory = &mut Loaded { image: &image, written: HashMap::new() };
    assert_eq!(
        std::iter::repeat_with(|| machine.step(memory)).find_map(Result::err),
        Some(Stop::Trap)
    );
    let results = image.address_of("results").unwrap();
    for (index, code) in trials {
        let (offset, instruction) = (RESULT_BYTES * index, samples[index].0);
        let wanted = u64::from_le_bytes(*expected[offset..].first_chunk().unwrap());
        let found = memory.load(results + offset as u64, 8).unwrap();
        assert!(found == wanted, "{instruction} gives {found:#x} and not {wanted:#x} in\n{code}");
    }
}

#[test]
fn instructions_are_decoded_as_llvm_does() {
    let mut samples = of_each_row(&mut Rng::with_seed(19), scaled(100));
    samples.extend(all_compressed());
    let bytes =
        samples.iter().map(|(_, bytes)| format!("[{}]", bytes.iter().format(" "))).join("\n");
    let lines = |listing: String| {
        listing.lines().filter(|line| !line.trim().starts_with('.')).map(String::from).collect_vec()
    };
    let theirs = lines(run(llvm("llvm-mc").args(TARGET).arg("--disassemble"), &bytes));
    assert_eq!(theirs.len(), samples.len());
    // LLVM keeps the short names for the hints, which do nothing.
    let pairs = samples
        .iter()
        .zip(theirs)
        .filter(|(_, text)| !text.contains("\tc.") && !text.contains("ntl."));
    let (ours, theirs): (Vec<_>, Vec<_>) =
        pairs.map(|((own, _), text)| (own.to_string(), text)).unzip();
    let [ours, theirs] = [ours, theirs].map(|texts| {
        lines(run(llvm("llvm-mc").args(TARGET).arg("--show-encoding"), &texts.join("\n")))
    });
    ours.iter().zip_eq(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

#[test]
fn narrowed_terms_keep_their_values() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..scaled(6000) {
        let (graph, words, width) = (Graph::default(), Words::default(), rng.u32(2..9));
        let terms = random_terms(&mut rng, &graph, width, 8);
        let (a, b, wide) = (terms[rng.usize(..terms.len())], terms[rng.usize(..terms.len())], 16);
        // The shapes that a register has: extended, masked, and shifted up and down.
        let mut in_register = |term| {
            let (whole, amounts) = (
                graph.resize(&term, wide, rng.bool()),
                [0; 2].map(|_| graph.number(wide, rng.i64(0..18))),
            );
            match rng.u8(..8) {
                0 => graph.constant(random_value(&mut rng, wide)),
                1 => graph.and(&whole, &graph.number(wide, (1 << rng.u32(..=wide)) - 1)),
                2 => graph.or(&whole, &graph.number(wide, -1 << rng.u32(..wide))),
                3 | 4 => graph.binary(
                    if rng.bool() { Binary::LShr } else { Binary::AShr },
                    &graph.shl(&whole, &amounts[0]),
                    &amounts[1],
                ),
                _ => whole,
            }
        };
        let (a, b) = (in_register(a), in_register(b));
        let combined = Binary::ALL
            .iter()
            .map(|op| graph.binary(*op, &a, &b))
            .chain([graph.choose(&graph.ult(&a, &b), &a, &b)]);
        let roots = combined
            .flat_map(|own| [own, graph.extract(&own, 0, rng.u32(1..=graph.width(&own)))])
            .collect_vec();
        let narrowed = graph
            .translate(&words, &roots, Default::default(), |own| words.variable(graph.width(&own)));
        for _ in 0..8 {
            let values: Vec<(_, Bits)> = graph
                .variables(&roots)
                .into_iter()
                .map(|own| (own, random_value(&mut rng, graph.width(&own))))
                .collect();
            let renamed: Assignment =
                values.iter().map(|(own, value)| (narrowed[own], value.clone())).collect();
            let expected = graph.evaluate(&roots, &values.into_iter().collect());
            roots.iter().for_each(|own| {
                assert_eq!(words.graph().value(narrowed[own], &renamed), expected[own])
            });
        }
    }
}
