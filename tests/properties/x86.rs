//! The x86 intrinsics against this processor, in each vector width that it has.
#![cfg(target_arch = "x86_64")]

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::sample::random_value;
use pebble_interp::machine;
use pebble_interp::machine::Ending;

use crate::support::{function, llvm, run};

/// Each intrinsic by vector width, the lane widths of its result and its operands, and its truth table.
const FAMILIES: [([&str; 3], u32, &[u32], &str); 24] = [
    (["sse2.pmulh.w", "avx2.pmulh.w", "avx512.pmulh.w.512"], 16, &[16, 16], ""),
    (["sse2.pmulhu.w", "avx2.pmulhu.w", "avx512.pmulhu.w.512"], 16, &[16, 16], ""),
    (["sse2.pavg.b", "avx2.pavg.b", "avx512.pavg.b.512"], 8, &[8, 8], ""),
    (["ssse3.psign.w.128", "avx2.psign.w", ""], 16, &[16, 16], ""),
    (["ssse3.phadd.sw.128", "avx2.phadd.sw", ""], 16, &[16, 16], ""),
    (["ssse3.phsub.d.128", "avx2.phsub.d", ""], 32, &[32, 32], ""),
    (["sse2.packsswb.128", "avx2.packsswb", "avx512.packsswb.512"], 8, &[16, 16], ""),
    (["sse41.packusdw", "avx2.packusdw", "avx512.packusdw.512"], 16, &[32, 32], ""),
    (["ssse3.pshuf.b.128", "avx2.pshuf.b", "avx512.pshuf.b.512"], 8, &[8, 8], ""),
    (["sse41.pblendvb", "avx2.pblendvb", ""], 8, &[8, 8, 8], ""),
    (["sse2.pslli.w", "avx2.pslli.w", "avx512.pslli.w.512"], 16, &[16], ", i32 3"),
    (["sse2.psrai.d", "avx2.psrai.d", "avx512.psrai.d.512"], 32, &[32], ", i32 256"),
    (["sse2.psrl.q", "", ""], 64, &[64, 64], ""),
    (["avx2.psllv.d", "avx2.psllv.d.256", "avx512.psllv.d.512"], 32, &[32, 32], ""),
    (["avx2.psrav.d", "avx2.psrav.d.256", "avx512.psrav.d.512"], 32, &[32, 32], ""),
    (["", "", "avx512.permvar.hi.512"], 16, &[16, 16], ""),
    (["pclmulqdq", "", ""], 64, &[64, 64], ", i8 1"),
    (["pclmulqdq", "", ""], 64, &[64, 64], ", i8 16"),
    (["sse2.psad.bw", "avx2.psad.bw", "avx512.psad.bw.512"], 64, &[8, 8], ""),
    (["ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw", "avx512.pmaddubs.w.512"], 16, &[8, 8], ""),
    (["sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"], 32, &[16, 16], ""),
    (["", "avx2.permd", "avx512.permvar.si.512"], 32, &[32, 32], ""),
    (
        ["avx512.pternlog.d.128", "avx512.pternlog.d.256", "avx512.pternlog.d.512"],
        32,
        &[32, 32, 32],
        ", i32 202",
    ),
    (
        ["avx512.pternlog.q.128", "avx512.pternlog.q.256", "avx512.pternlog.q.512"],
        64,
        &[64, 64, 64],
        ", i32 29",
    ),
];

#[test]
fn intrinsics_agree_with_the_processor() {
    let is_present = |name: &str| match name.split('.').next() {
        Some("avx512") => {
            is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl")
        }
        Some("avx2") => is_x86_feature_detected!("avx2"),
        _ => !name.is_empty() && is_x86_feature_detected!("pclmulqdq"),
    };
    let mut rng = Rng::with_seed(11);
    let (mut main, mut expected) = (String::new(), String::new());
    for ((names, result, operands, table), (index, bits), _) in
        itertools::iproduct!(FAMILIES, [128, 256, 512].into_iter().enumerate(), 0..12)
    {
        if !is_present(names[index]) {
            continue;
        }
        let (id, ty) = (main.len(), |width: u32| format!("<{} x i{width}>", bits / width));
        let constants = operands
            .iter()
            .map(|width| {
                format!(
                    "{} <{}>",
                    ty(*width),
                    (0..bits / width)
                        .map(|_| format!("{:?}", random_value(&mut rng, *width)))
                        .join(", ")
                )
            })
            .collect_vec();
        let call = |arguments: String| {
            format!("%r{id} = call {} @llvm.x86.{}({arguments}{table})", ty(result), names[index])
        };
        let interpreted = function(&format!(
            "define {0} @f() {{\n{1}\nret {0} %r{id}\n}}",
            ty(result),
            call(constants.join(", "))
        ));
        let Ending::Returned(lanes) = machine::run(&interpreted, &[], 10).ending else {
            panic!("{} does not run", names[index])
        };
        // Through volatile memory, so that the processor computes it and not LLVM.
        for (position, (constant, width)) in constants.iter().zip(operands).enumerate() {
            main += &format!(
                "store volatile {constant}, ptr @cell\n%a{id}.{position} = load volatile {}, ptr @cell\n",
                ty(*width)
            );
        }
        main += &call(
            operands
                .iter()
                .enumerate()
                .map(|(position, width)| format!("{} %a{id}.{position}", ty(*width)))
                .join(", "),
        );
        main += &format!(
            "\nstore {} %r{id}, ptr @cell\ncall void @show(i64 {})\n",
            ty(result),
            bits / 8
        );
        expected.extend(
            lanes
                .iter()
                .flat_map(|lane| {
                    lane.bits.low_word().to_le_bytes().into_iter().take(result as usize / 8)
                })
                .map(|byte| format!("{byte:02x}")),
        );
    }
    let show = "define void @show(i64 %n) {\nentry:\nbr label %loop\nloop:\n%i = phi i64 [0, %entry], [%j, %loop]\n%p = getelementptr i8, ptr @cell, i64 %i\n%b = load i8, ptr %p\n\
        %w = zext i8 %b to i32\ncall i32 (ptr, ...) @printf(ptr @format, i32 %w)\n%j = add i64 %i, 1\n%c = icmp ult i64 %j, %n\nbr i1 %c, label %loop, label %done\ndone:\nret void\n}";
    let globals = "@cell = global <64 x i8> zeroinitializer\n@format = constant [5 x i8] c\"%02x\\00\"\ndeclare i32 @printf(ptr, ...)";
    assert!(!expected.is_empty());
    assert_eq!(
        run(
            &mut llvm("lli"),
            &format!("{globals}\n{show}\ndefine i32 @main() {{\n{main}ret i32 0\n}}")
        ),
        expected
    );
}
