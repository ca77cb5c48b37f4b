//! Instructions, and the functions that hold them.

use super::super::machine::{Write, switch};
use super::*;

#[test]
fn only_flushes_and_writes_to_the_denormal_fields_have_a_bearing() {
    for (line, expected) in [
        ("\tmul.ftz.f32 \t%r2, %r1, %r1;", Some(Bearing::Flush)),
        ("@%p1 cvt.rn.ftz.f32.f64 %r1, %rd1;", Some(Bearing::Flush)),
        ("@!P0 FMUL.FTZ R0, R1, R2 ;", Some(Bearing::Flush)),
        ("mul.f32 %r2, %r1, %r1; // not.ftz.f32", None),
        ("ld.global.b32 %r1, [a.ftz.b];", None),
        ("s_denorm_mode 12", Some(Bearing::Switch)),
        (
            "s_setreg_b32 hwreg(HW_REG_MODE), s0 // 000000: B900",
            Some(Bearing::Switch),
        ),
        ("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 3", None),
        ("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1", None),
        ("s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0", None),
        ("s_getreg_b32 s4, hwreg(HW_REG_MODE, 4, 2)", None),
    ] {
        assert_eq!(bearing(line), expected, "{line}");
    }
}

#[test]
fn a_switch_is_read_field_by_field() {
    use Write::{Other, Untouched, Value};
    for (line, expected) in [
        ("s_denorm_mode 12", [Value(0), Value(3)]),
        (
            "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3",
            [Value(3), Untouched],
        ),
        (
            "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x90",
            [Value(1), Value(2)],
        ),
        (
            "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 7, 1), 1",
            [Untouched, Other],
        ),
        (
            "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 4, 2), s4",
            [Other, Untouched],
        ),
    ] {
        assert_eq!(switch(line), Some(expected), "{line}");
    }
}

#[test]
fn a_ptx_function_runs_from_its_header_to_its_own_brace() {
    let ptx = ".extern .func  (.param .b32 func_retval0) declared\n(\n)\n;
.visible .entry k(\n)\n.maxntid 32\n{
\t// begin inline asm\n\t{\n}\n\t// end inline asm
\tmul.ftz.f32 %r1, %r1, %r1;\n\tmul.ftz.f32 %r2, %r1, %r1;\n}
.func  (.param .b32 func_retval0) helper_$_1(\n)\n{\n\tret;\n}";
    let code = Code::read(ptx);
    let found = |symbol| {
        let instructions = code.of(symbol)?.iter();
        Some(Vec::from_iter(instructions.map(|it| (&*it.text, it.count))))
    };
    assert_eq!(found("k"), Some(vec![("mul.ftz.f32", 2)]));
    assert_eq!(found("helper.1"), Some(vec![]));
    assert_eq!(found("declared"), None);
}
